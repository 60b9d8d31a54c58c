#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/scheme/partition.hpp>
#include <sluice/sluice.hpp>
#include <sluice/support/fmt.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote_taps.hpp>

#include "column_guess.hpp"
#include "declaration.hpp"
#include "epoch_hint.hpp"

// The fields in the `name=value` directories of a Hive-partitioned input.
namespace declare {

using partition_path = std::vector<detail::partition_directory>;

/// The partition directories of `file_name` below those that `uri`, a directory or a glob, spells
/// out.
inline partition_path parse_partitions_below(std::string const& uri, std::string_view file_name) {
  std::string const root =
      detail::with_slash(detail::is_remote(uri) ? uri : detail::to_local_path(uri));
  std::string_view const prefix(file_name.begin(), std::ranges::mismatch(file_name, root).in1);
  return detail::parse_partition_directories(file_name.substr(prefix.rfind('/') + 1));
}

/// Returns nothing unless each of `paths` has a directory for `name`.
inline std::optional<declared_field> declare_partition_field(
    std::string const& name, std::vector<partition_path> const& paths) {
  value_list values;
  for (partition_path const& path : paths) {
    detail::partition_text const* const value = detail::find_partition_text(path, name);
    if (value == nullptr) return std::nullopt;
    if (!value->is_null) values.push_back(value->text);
  }
  // A partition field has no `cell_format`.
  declared_field field = make_field(name, guess_unformatted_type(values).value_or(column_guess{}),
                                    values.size() < paths.size());
  add_epoch_hint(field, values);
  return field;
}

/// Adds the partition fields of `files`, which are the inputs of `uri`.
inline void add_partition_fields(std::string const& uri, std::vector<sluice::input> const& files,
                                 declaration& declared) {
  std::vector<partition_path> paths;
  std::vector<std::string> names;
  for (sluice::input const& file : files) {
    for (auto const& directory : paths.emplace_back(parse_partitions_below(uri, file.name))) {
      auto const is_same = [&](std::string_view name) {
        return detail::equal_ignoring_case(name, directory.name);
      };
      if (!directory.name.empty() && std::ranges::none_of(names, is_same))
        names.push_back(directory.name);
    }
  }
  for (std::string const& name : names) {
    auto field = declare_partition_field(name, paths);
    if (field && !std::ranges::contains(declared.fields, name, &declared_field::name)) {
      declared.partition_fields.push_back(std::move(*field));
    } else {
      declared.notes.push_back(fmt::format(
          "The partition field {} is left out, since {}.", format_literal(name),
          field ? "the files have a field of that name" : "some files are in no such directory"));
    }
  }
}

}  // namespace declare
