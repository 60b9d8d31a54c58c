#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <sluice/execution/morsel.hpp>
#include <sluice/operator/scan.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/local/local_source.hpp>
#include <sluice/tap/local/permissions.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote_taps.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri.hpp>
#include <sluice/tap/uri_taps.hpp>
#include <sluice/workflow/tap_paths.hpp>

namespace sluice::detail {

struct listed_input {
  std::string name;
  std::string version;
  bool is_uri;  ///< As opposed to an input of the user's own tap.
};

/// Text that changes if any of the `inputs` does. Nothing unless all of them have a version.
inline std::optional<std::string> combine_versions(std::vector<input> const& inputs) {
  std::string combined;
  for (input const& each : inputs) {
    if (each.version.empty()) return std::nullopt;
    combined.append(each.name).append(1, '\0').append(each.version).append(1, '\0');
  }
  return combined;
}

/// The files that a flow reads and writes, and the checks that keep them apart. Paths are absolute.
class flow_files {
 public:
  /// The paths that a tap names. A stream or a tap of the user's own has none.
  static std::vector<source_path> get_paths(file_scan const& scan) {
    std::vector<source_path> paths;
    if (uri_source const* const source = scan.tap.get_uris()) {
      for (std::string const& path : source->get_paths())
        paths.emplace_back(path, source->value_depth);
    }
    return paths;
  }

  [[nodiscard]] std::vector<listed_input> const& get_inputs() const { return inputs_; }

  void add_source(file_scan const& scan, std::vector<input> const& listed) {
    if (listed.size() >= morsel_id::max_inputs)
      fail<io_error>("a source can have at most {} files", morsel_id::max_inputs - 1);
    for (input const& each : listed) {
      // A second reader of a pipe would find it empty.
      if (each.is_once_only &&
          std::count(once_only_names_.begin(), once_only_names_.end(), each.name) != 0)
        fail<io_error>(
            "{} can be read only once. To use its rows twice, pipe them into the branch or join",
            each.name);
      if (each.is_once_only) once_only_names_.push_back(each.name);
      inputs_.push_back({each.name, each.version, scan.tap.get_uris() != nullptr});
    }
    for (source_path const& path : get_paths(scan)) source_paths_.push_back(path);
  }

  /// Call it after all sources have been added.
  void add_sink(sink_path const& sink) {
    std::string const& path = sink.path;
    for (std::string const& other : sink_paths_) {
      if (overlap(path, other))
        fail<io_error>("two sinks of the flow write to {}",
                       path.size() < other.size() ? path : other);
    }
    sink_paths_.push_back(path);
    require_outside_sources(sink);
  }

  void require_outside_sources(sink_path const& sink) const {
    sink_path hidden = sink;
    hidden.path.insert(without_slash(sink.path).rfind('/') + 1, "_");
    for (source_path const& source : source_paths_) {
      if (source.would_read(sink))
        fail<io_error>(
            "the sink {} is inside the source {}, so the next run would read it. Put it "
            "elsewhere{}",
            sink.path, source.path, source.would_read(hidden) ? "" : ", or start its name with _");
    }
  }

  /// Another sink may replace its source, but a trap would lose all the valid records.
  void require_trap_apart(uri_sink const& trap) const {
    std::vector<std::string> read_paths;
    read_paths.reserve(source_paths_.size() + inputs_.size());
    for (source_path const& source : source_paths_) read_paths.push_back(source.path);
    for (auto const& [name, version, is_uri] : inputs_) {
      if (is_uri)
        read_paths.push_back(
            is_remote(name)
                ? normalize_remote_uri(name)
                : get_absolute_path(name == standard_input().name ? "/dev/stdin" : name));
    }
    for (std::string const& path : trap.get_paths()) {
      for (std::string const& source : read_paths) {
        if (with_slash(source).starts_with(with_slash(path)))
          fail<io_error>("the trap {} would replace the source {}. Give it another name", trap.uri,
                         source);
      }
    }
  }

  /// Whether a file at `path` with the inputs' rows must be hidden from other users.
  [[nodiscard]] bool has_private_input(std::string const& path) const {
    return std::any_of(inputs_.begin(), inputs_.end(), [&](listed_input const& each) {
      return !each.is_uri || each.version.empty() || is_remote(each.name) ||
             !is_readable_by_all(each.name, path);
    });
  }

 private:
  std::vector<source_path> source_paths_;
  std::vector<std::string> sink_paths_;
  std::vector<listed_input> inputs_;
  std::vector<std::string> once_only_names_;
};

}  // namespace sluice::detail
