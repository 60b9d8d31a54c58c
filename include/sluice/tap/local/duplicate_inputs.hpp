#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/tap/glob.hpp>
#include <sluice/tap/part_files.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri.hpp>

namespace sluice::detail {

/// The `name=value` directories in `path`, and the last `value_depth` directories.
inline std::string get_partition_path(std::string_view path, std::size_t value_depth) {
  std::vector<std::string> const names = split_path(path);
  std::string partitions;
  for (std::size_t index = 0; index + 1 < names.size(); ++index) {
    if (is_partition_directory(names[index]) || names.size() - 1 - index <= value_depth)
      partitions += names[index] + '/';
  }
  return partitions;
}

/// Leaves one name of each local file that links or overlapping URIs reach more than once: the one
/// that is most like its real path. Files in different partitions are different data, and so are
/// hard links. An input is only compared with those of the same `repetition`, which counts the
/// earlier appearances of its URI in the source's list.
[[gnu::noinline]] inline void remove_duplicate_inputs(std::vector<input>& inputs,
                                                      std::vector<std::size_t> const& repetitions,
                                                      std::size_t value_depth) {
  // Names of one file have the same version, so real paths are needed only where versions collide.
  std::map<std::string, std::size_t> version_counts;
  for (input const& each : inputs) ++version_counts[each.version];
  std::map<std::string, std::size_t> kept_indices;
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    input const& current = inputs[index];
    if (current.version.empty() || version_counts[current.version] == 1 ||
        !get_protocol(current.name).empty())
      continue;
    std::string const real = get_absolute_path(current.name);
    std::string partitions = get_partition_path(current.name, value_depth);
    if (get_partition_path(real, value_depth).ends_with(partitions)) partitions.clear();
    auto const [kept, is_first] = kept_indices.try_emplace(
        format_message("{}{}{}{}", repetitions[index], real, std::string_view("\0", 1), partitions),
        index);
    if (is_first) continue;
    auto const get_common_suffix_size = [&](input const& each) {
      return std::mismatch(each.name.rbegin(), each.name.rend(), real.rbegin(), real.rend()).first -
             each.name.rbegin();
    };
    bool const is_closer =
        get_common_suffix_size(current) > get_common_suffix_size(inputs[kept->second]);
    inputs[is_closer ? std::exchange(kept->second, index) : index].open = nullptr;
  }
  std::erase_if(inputs, [](input const& each) { return !each.open; });
}

}  // namespace sluice::detail
