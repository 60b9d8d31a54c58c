#pragma once

#include <cstddef>
#include <fnmatch.h>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/tap/hidden_names.hpp>

// Shell patterns, which local and remote sources match one path component at a time.
namespace sluice::detail {

inline constexpr std::string_view glob_wildcards = "*?[";

inline bool has_wildcard(std::string_view path) {
  return path.find_first_of(glob_wildcards) != std::string_view::npos;
}

/// What stands between the slashes of `path`, even if that is empty.
inline std::vector<std::string> split_path(std::string_view path) {
  std::vector<std::string> components;
  for (; path.contains('/'); path.remove_prefix(path.find('/') + 1))
    components.emplace_back(path.substr(0, path.find('/')));
  components.emplace_back(path);
  return components;
}

/// One component of a glob, for a source with a `value_depth` (see hidden_names.hpp).
struct glob_component {
  std::string pattern;
  bool is_last;
  std::size_t value_depth;

  /// As in a shell, a wildcard matches no leading dot, unless that may start a value.
  [[nodiscard]] bool matches(std::string const& name) const {
    return ::fnmatch(pattern.c_str(), name.c_str(), value_depth == 0 ? FNM_PERIOD : 0) == 0;
  }

  /// Whether its matches are filtered as the entries of a directory source are.
  [[nodiscard]] bool skips_hidden_names() const {
    return !is_hidden(pattern) && (is_last || value_depth != 0);
  }
};

/// An absolute `pattern` starts with an empty component.
inline std::vector<glob_component> parse_glob(std::string_view pattern, std::size_t value_depth) {
  std::vector<glob_component> components;
  for (std::string& each : split_path(pattern.substr(0, pattern.find_last_not_of('/') + 1)))
    components.emplace_back(std::move(each), false, value_depth);
  components.back().is_last = true;
  return components;
}

/// The index of the first of a file's path components `names` that a source skips as hidden, or
/// their count. `glob` matches the leading names.
inline std::size_t find_skipped_name(std::vector<std::string> const& names,
                                     std::vector<glob_component> const& glob,
                                     std::size_t value_depth) {
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (index < glob.size() && !glob[index].skips_hidden_names()) continue;
    if (index + 1 == names.size() ? is_hidden(names[index])
                                  : is_skipped_directory(names[index], value_depth))
      return index;
  }
  return names.size();
}

}  // namespace sluice::detail
