#pragma once

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <string>
#include <sys/stat.h>
#include <system_error>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>

namespace sluice::detail {

/// The directory that holds `path`, with a closing slash.
inline std::string get_parent_directory(std::string const& path) {
  std::string const parent = std::filesystem::path(path).remove_filename();
  return parent.empty() ? "./" : parent;
}

inline std::string get_file_name(std::string const& path) {
  return std::filesystem::path(path).filename();
}

inline std::string with_slash(std::string const& directory) {
  return directory.ends_with('/') ? directory : directory + '/';
}

inline std::string without_slash(std::string const& path) {
  return path.substr(0, std::max<std::size_t>(path.find_last_not_of('/') + 1, 1));
}

/// Whether one absolute path is the other, or lies inside it.
inline bool overlap(std::string const& a, std::string const& b) {
  return with_slash(a).starts_with(with_slash(b)) || b.starts_with(with_slash(a));
}

/// From the root, and through no link as far as the path exists.
inline std::string get_absolute_path(std::string const& path) {
  std::error_code failure;
  if (std::string resolved = std::filesystem::canonical(path, failure); !failure) return resolved;
  std::string const whole = without_slash(path);
  if (whole == ".") fail_system("find", path, failure.value());
  return with_slash(get_absolute_path(get_parent_directory(whole))) + get_file_name(whole);
}

/// Where a chain of symbolic links ends, whether or not anything is there yet.
inline std::string follow_links(std::string path) {
  constexpr int max_links = 40;
  for (int links = 0; links < max_links; ++links) {
    std::error_code failure;
    std::string const target = std::filesystem::read_symlink(path, failure);
    if (failure) return path;
    path = target.starts_with('/') ? target : get_parent_directory(path).append(target);
  }
  fail_system("open", path, ELOOP);
}

/// The absolute path that a sink's name leads to.
inline std::string resolve_sink_path(std::string const& path) {
  return get_absolute_path(follow_links(without_slash(path)));
}

/// Whether the path is a device or a FIFO, or one of the program's own open files, such as
/// /dev/stdout, which a shell may have opened for appending.
inline bool is_stream(std::string const& path) {
  auto const existing = find_status(path);
  return existing && ((!S_ISREG(existing->st_mode) && !S_ISDIR(existing->st_mode)) ||
                      path.starts_with("/dev/std") || path.starts_with("/dev/fd/") ||
                      path.starts_with("/proc/self/fd/"));
}

}  // namespace sluice::detail
