#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <sluice/tap/glob.hpp>
#include <sluice/tap/local/local_source.hpp>
#include <sluice/tap/part_files.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri.hpp>
#include <sluice/tap/uri_taps.hpp>

// The paths of a flow's taps, and whether one tap reads what another writes.
namespace sluice::detail {

/// The absolute path of a sink.
struct sink_path {
  std::string path;
  /// The components of a directory sink's first part below `path`. That of a partition is `name=`.
  std::vector<std::string> part_components{};
};

/// A stream has none.
inline std::vector<sink_path> get_sink_paths(uri_sink const& sink, output_request const& request) {
  std::vector<std::string> components;
  if (sink.uri.ends_with('/')) {
    for (std::string const& name : request.partition_names) components.push_back(name + '=');
    components.push_back(format_part_name(0, request.suffix));
  }
  std::vector<sink_path> paths;
  for (std::string const& path : sink.get_paths()) paths.emplace_back(path, components);
  return paths;
}

/// The absolute path or glob of a source.
struct source_path {
  std::string path;
  std::size_t value_depth;

  /// Whether the source would read the output of `sink` among other files. It is false for a sink
  /// that replaces the whole source.
  [[nodiscard]] bool would_read(sink_path const& sink) const {
    if (with_slash(path).starts_with(with_slash(sink.path))) return false;
    bool const is_pattern = get_protocol(path).empty() ? is_glob(path) : has_wildcard(path);
    std::vector<glob_component> const components = parse_glob(path, value_depth);
    std::vector<std::string> names = split_path(without_slash(sink.path));
    names.insert(names.end(), sink.part_components.begin(), sink.part_components.end());
    auto const matches = [&](glob_component const& component, std::string const& name) {
      return is_pattern ? may_match(component, name) : name == component.pattern;
    };
    return std::ranges::mismatch(components, names, matches).in1 == components.end() &&
           find_skipped_name(names, components, value_depth) == names.size();
  }

 private:
  /// A `name` that ends in `=` stands for a partition with any value.
  static bool may_match(glob_component component, std::string const& name) {
    if (name.ends_with('=') && component.pattern.contains('='))
      component.pattern.resize(component.pattern.find('=') + 1);
    return component.matches(name);
  }
};

}  // namespace sluice::detail
