#pragma once

#include <algorithm>
#include <cerrno>
#include <string>
#include <string_view>
#include <sys/stat.h>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/local/file_system.hpp>
#include <sluice/tap/local/in_place_commit.hpp>
#include <sluice/tap/local/staged_file.hpp>
#include <sluice/tap/part_files.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/sink_mode_checks.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Whether the entry at `path` is no part of a sink's output, and is left where it is: a job's work
/// in progress, a removed file that an NFS or FUSE client still has open, or a volume's lost+found.
inline bool is_bookkeeping_entry(std::string const& path) {
  std::string const name = get_file_name(path);
  return name.starts_with(staging_prefix) || name.starts_with(".nfs") ||
         name.starts_with(".fuse_hidden") || is_lost_and_found(path);
}

inline bool has_output_entries(std::string const& directory) {
  return !std::ranges::all_of(list_committed_directory(directory), [&](std::string const& name) {
    return is_bookkeeping_entry(with_slash(directory) + name);
  });
}

/// What a directory sink holds before a commit.
struct existing_output {
  /// Throws if `mode` does not allow what is at `sink`, or if no commit could change it.
  static existing_output scan(std::string const& sink, sink_mode mode,
                              output_request const& request) {
    existing_output result;
    auto const status = find_status(sink);
    if (!status) return result;
    result.exists = true;
    // A mount point exists before any job has written it, so only its entries count.
    check_existing_sink(sink, !S_ISDIR(status->st_mode) || !is_mount_point(sink), mode);
    if (!S_ISDIR(status->st_mode)) fail_system("write", sink + "/", ENOTDIR);
    result.add_entries(sink, "", mode, request);
    require_writable(sink);
    return result;
  }

  bool exists = false;
  /// Relative to the sink, parents first. Those of directories end in a slash.
  std::vector<std::string> paths;
  bool has_bookkeeping_entries = false;

 private:
  void add_entries(std::string const& sink, std::string const& directory, sink_mode mode,
                   output_request const& request) {
    bool const removes_all = mode == sink_mode::replace || !keeps_old_files(mode, request);
    std::string const prefix = with_slash(sink) + directory;
    for (std::string const& name : list_committed_directory(prefix)) {
      std::string const absolute_path = prefix + name;
      if (is_bookkeeping_entry(absolute_path)) {
        has_bookkeeping_entries = true;
        continue;
      }
      std::string const path = directory + name + (is_real_directory(absolute_path) ? "/" : "");
      check_existing_entry(sink, path, mode, request);
      require_no_mount_point(absolute_path);
      paths.push_back(path);
      if (path.ends_with('/')) {
        if (removes_all) require_writable(absolute_path);
        add_entries(sink, path, mode, request);
      } else if (removes_all || path == success_marker) {
        require_no_sticky_protection(absolute_path);
      }
    }
  }
};

}  // namespace sluice::detail
