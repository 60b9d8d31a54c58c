#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/local/file_system.hpp>
#include <sluice/tap/local/local_source.hpp>
#include <sluice/tap/local/staged_file.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote_taps.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/workflow/fingerprint.hpp>
#include <sluice/workflow/flow_files.hpp>

// What a cascade remembers of a sink, in a hidden file beside it. Version 1 is three lines: `sluice
// cascade 1`, the fingerprint of the flow that wrote the sink, and a digest of the sink's files.
// Version 2 is for an `update` sink. Before its last line, it has a line for the path and one for
// the version of each input that has been added to the sink, each as a digest.

namespace sluice::detail {

class cascade_record {
 public:
  /// `sink` is an absolute path. The record of a sink that is gone counts for nothing.
  cascade_record(std::string sink, bool is_updated)
      : sink_(std::move(sink)), path_(choose_path(sink_)), is_updated_(is_updated) {
    std::string const text = find_status(sink_) ? read_small_file(path_) : "";
    for (std::size_t begin = 0, end = text.find('\n'); end != std::string::npos;
         begin = end + 1, end = text.find('\n', begin))
      lines_.push_back(text.substr(begin, end - begin));
    if (lines_.size() < 3 || (lines_[0] != version_1 && lines_[0] != version_2)) lines_.clear();
  }

  [[nodiscard]] std::string const& get_sink() const { return sink_; }

  /// Whether the sink is just as a cascade left it.
  [[nodiscard]] bool is_sink_unchanged() const {
    return !lines_.empty() && lines_.back() == compute_sink_digest();
  }

  [[nodiscard]] bool has_fingerprint(std::optional<std::string> const& fingerprint) const {
    return !lines_.empty() && lines_[1] == fingerprint;
  }

  /// Throws if the sink is updated, and may hold the rows of one of `inputs` already.
  void require_new_inputs(std::vector<listed_input> const& inputs) const {
    if (!is_updated_ || lines_.empty()) return;
    std::set<std::string_view> const added(lines_.begin(), lines_.end());
    for (listed_input const& each : inputs) {
      auto const digests = get_digests(each);
      if (lines_[0] == version_2 &&
          std::none_of(digests.begin(), digests.end(),
                       [&](std::string const& digest) { return added.contains(digest); }))
        continue;
      fail<io_error>(
          "cannot update {}: a cascade may have added the rows of {} to it already. Use "
          "sink_mode::replace, or list only new files. To add the rows anyway, remove {}",
          sink_, each.name, path_);
    }
  }

  void store(std::string const& fingerprint, std::vector<listed_input> const& inputs) const {
    std::string text = format_message("{}\n{}\n", is_updated_ ? version_2 : version_1, fingerprint);
    if (is_updated_) {
      for (std::size_t index = 2; index + 1 < lines_.size(); ++index) text += lines_[index] + "\n";
      for (listed_input const& each : inputs) {
        for (std::string const& digest : get_digests(each)) text += digest + "\n";
      }
    }
    staged_file staged(path_);
    staged.file().write(text + compute_sink_digest() + "\n");
    staged.finish();
    staged.replace();
  }

 private:
  static constexpr std::string_view version_1 = "sluice cascade 1";
  static constexpr std::string_view version_2 = "sluice cascade 2";

  /// The record goes inside a volume, whose parent may be read-only or not outlast the container.
  static std::string choose_path(std::string const& sink) {
    std::string const outer_path =
        format_message("{}.{}.sluice", get_parent_directory(sink), get_file_name(sink));
    std::string const inner_path = format_message("{}{}cascade", with_slash(sink), staging_prefix);
    return needs_inner_staging(sink) && !find_status(outer_path) ? inner_path : outer_path;
  }

  /// A file that has grown keeps its path, and one that is renamed keeps its version. A stream is
  /// always new.
  static std::vector<std::string> get_digests(listed_input const& file) {
    if (file.version.empty()) return {};
    if (!file.is_uri || is_remote(file.name)) return {compute_digest(file.name)};
    return {compute_digest(get_absolute_path(file.name)),
            compute_digest(without_change_time(file.version))};
  }

  [[nodiscard]] std::string compute_sink_digest() const {
    std::vector<input> files;
    add_tree(sink_, files);
    for (input& file : files) file.version = without_change_time(file.version);
    return compute_digest(combine_versions(files).value_or(""));
  }

  std::string sink_;
  std::string path_;
  bool is_updated_;
  std::vector<std::string> lines_;
};

}  // namespace sluice::detail
