#pragma once

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <string>
#include <sys/stat.h>
#include <system_error>
#include <utility>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/glob.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/path.hpp>

namespace sluice::detail {

/// The names in a directory, in byte order.
inline std::vector<std::string> list_directory(std::string const& directory) {
  std::vector<std::string> names;
  std::error_code failure;
  for (std::filesystem::directory_iterator entry(directory, failure);
       !failure && entry != std::default_sentinel; entry.increment(failure))
    names.push_back(entry->path().filename());
  if (failure) fail_system("list", directory, failure.value());
  std::sort(names.begin(), names.end());
  return names;
}

/// Applies `require_no_partition_file` to the files in a skipped `directory`. Listing errors are
/// ignored, since a running job may remove its work directory, or keep it private.
inline void require_no_partition(std::string const& directory, std::size_t value_depth) {
  if (value_depth == 0 || !is_reserved_directory(get_file_name(directory))) return;
  std::error_code failure;
  for (std::filesystem::recursive_directory_iterator entry(directory, failure);
       !failure && entry != std::default_sentinel; entry.increment(failure)) {
    if (std::cmp_equal(entry.depth() + 1, value_depth)) entry.disable_recursion_pending();
    require_no_partition_file(directory, entry->path().string().substr(directory.size() + 1),
                              value_depth);
  }
}

/// Whether a source skips the entry at `path` because of its name. Throws if that is ambiguous.
inline bool is_skipped_entry(std::string const& path, std::size_t value_depth) {
  std::string const name = get_file_name(path);
  if (!is_hidden(name)) return false;
  if (std::error_code failure; value_depth == 0 || !std::filesystem::is_directory(path, failure))
    return true;
  require_no_partition(path, value_depth);
  return is_skipped_directory(name, value_depth);
}

/// The entries that `component` matches in `parent`, which is empty or ends in a slash.
inline std::vector<std::string> match_entries(std::string const& parent,
                                              glob_component const& component) {
  if (!has_wildcard(component.pattern) && !component.pattern.contains('\\'))
    return {parent + component.pattern};
  std::string const directory = parent.empty() ? "./" : parent;
  std::vector<std::string> paths;
  if (!find_status(directory)) return paths;
  for (std::string const& name : list_directory(directory)) {
    std::string const path = parent + name;
    std::error_code failure;  // A link that cannot be followed has no entries.
    if (component.matches(name) &&
        (component.is_last || std::filesystem::is_directory(path, failure)) &&
        !(component.skips_hidden_names() && is_skipped_entry(path, component.value_depth)))
      paths.push_back(path);
  }
  return paths;
}

/// The paths that a source reads for a shell pattern, in byte order.
inline std::vector<std::string> expand_glob(std::string const& pattern, std::size_t value_depth) {
  std::vector<std::string> paths{""};
  for (glob_component const& component : parse_glob(pattern, value_depth)) {
    char const* const ending = !component.is_last || pattern.ends_with('/') ? "/" : "";
    for (std::string const& parent : std::exchange(paths, {})) {
      for (std::string const& match : match_entries(parent, component))
        paths.push_back(match + ending);
    }
  }
  std::erase_if(paths, [](std::string const& path) {
    file_status status{};
    return ::lstat(path.c_str(), &status) != 0;
  });
  std::ranges::sort(paths);
  return paths;
}

}  // namespace sluice::detail
