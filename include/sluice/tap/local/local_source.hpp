#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <fcntl.h>
#include <optional>
#include <string>
#include <sys/stat.h>
#include <unistd.h>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/glob.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/local/file_reader.hpp>
#include <sluice/tap/local/file_snapshot.hpp>
#include <sluice/tap/local/file_system.hpp>
#include <sluice/tap/local/in_place_commit.hpp>
#include <sluice/tap/local/listing.hpp>
#include <sluice/tap/part_files.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

inline input standard_input() {
  std::string const name = "standard input";
  return {name,
          [name] { return read_file(file_descriptor::duplicate(STDIN_FILENO, name)); },
          std::nullopt,
          {},
          true};
}

/// Size, modification time, inode and change time. No copy or `touch` can restore the last.
inline std::string get_version(file_status const& status) {
  return format_message("{} {}.{} {} {}.{}", status.st_size, status.st_mtim.tv_sec,
                        status.st_mtim.tv_nsec, status.st_ino, status.st_ctim.tv_sec,
                        status.st_ctim.tv_nsec);
}

/// The part of a local file's `version` that a rename, a link or `chmod` leaves as it is.
inline std::string without_change_time(std::string const& version) {
  return version.substr(0, version.rfind(' '));
}

inline input make_file_input(std::string const& path,
                             std::optional<file_snapshot> const& listed = {}) {
  return {path,
          [path, listed] { return read_file(file_descriptor::open(path, O_RDONLY), listed); }};
}

/// A directory that is being listed, and those that hold it.
struct listed_directory {
  file_status const& status;
  listed_directory const* parent;
};

/// Adds a file, or the files under a directory. A link back to a `parent` adds nothing.
inline void add_tree(std::string const& path, std::vector<input>& inputs,
                     std::size_t value_depth = 0, listed_directory const* parent = nullptr) {
  auto const status = find_status(path);
  if (!status) fail_system("read", path, ENOENT);
  if (S_ISDIR(status->st_mode)) {
    for (auto const* ancestor = parent; ancestor != nullptr; ancestor = ancestor->parent) {
      if (ancestor->status.st_dev == status->st_dev && ancestor->status.st_ino == status->st_ino)
        return;
    }
    listed_directory const directory{*status, parent};
    for (auto const& name : list_committed_directory(path)) {
      std::string const entry = with_slash(path) + name;
      if (!is_skipped_entry(entry, value_depth) && !is_lost_and_found(entry))
        add_tree(entry, inputs, value_depth, &directory);
    }
    return;
  }
  inputs.push_back(make_file_input(path, file_snapshot(path, *status)));
  if (status->st_size > 0) inputs.back().size = static_cast<std::uint64_t>(status->st_size);
  inputs.back().can_seek = S_ISREG(status->st_mode) && status->st_size > 0;
  inputs.back().is_once_only = S_ISFIFO(status->st_mode);
  if (S_ISREG(status->st_mode)) inputs.back().version = get_version(*status);
}

/// A name that exists is never taken as a glob.
inline bool is_glob(std::string const& path) { return has_wildcard(path) && !find_status(path); }

/// Adds what a path or a glob names.
inline void add_local_inputs(std::string const& path, std::vector<input>& inputs,
                             std::size_t value_depth) {
  if (!is_glob(path)) {
    std::size_t const before = inputs.size();
    add_tree(path, inputs, value_depth);
    // A marker shows that a job has finished with no rows, and not that files are missing.
    if (inputs.size() == before && !find_status(with_slash(path).append(success_marker))) {
      fail_with<io_error>({path}, "the directory {} holds no files", path);
    }
    return;
  }
  auto const matches = expand_glob(path, value_depth);
  if (matches.empty())
    fail_with<io_error>({.file = std::string(path),
                         .code = std::make_error_code(std::errc::no_such_file_or_directory)},
                        "no file matches {}", path);
  for (auto const& match : matches) add_tree(match, inputs, value_depth);
}

}  // namespace sluice::detail
