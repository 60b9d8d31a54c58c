#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>

#include <sluice/scheme/column_matching.hpp>
#include <sluice/scheme/csv/column_binding.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

inline void bind_other_columns(table_layout& layout, std::string const& file_name) {
  std::vector<std::string> const& names = layout.names;
  std::vector<std::uint32_t> unbound(names.size());
  std::iota(unbound.begin(), unbound.end(), 0);
  std::erase_if(unbound, [&](std::uint32_t index) {
    return std::ranges::count(layout.column_indices, index) != 0;
  });
  auto const fail_to_bind = [&](std::string_view verb, std::string const& name) {
    fail_with<schema_error>(
        {file_name, 0, name},
        "{} {} the column {}, unlike the source's first file, whose header other_columns follows",
        file_name, verb, excerpt(name));
  };
  for (source_column const& column : layout.policy.first_header) {
    if (!column.field.empty()) continue;
    auto match = std::ranges::find_if(
        unbound, [&](std::uint32_t index) { return names[index] == column.name; });
    if (match == unbound.end())
      match = std::ranges::find_if(unbound, [&](std::uint32_t index) {
        return equal_ignoring_case(names[index], column.name);
      });
    if (match == unbound.end()) fail_to_bind("lacks", column.name);
    layout.other_indices.push_back(*match);
    unbound.erase(match);
  }
  if (!unbound.empty()) fail_to_bind("has", names[unbound[0]]);
}

SLUICE_INLINE void bind_columns(table_layout& layout, std::vector<std::string> names,
                                text_morsel const& top, char const* position) {
  layout.names = std::move(names);
  layout.named_width = layout.header_width = layout.row_width = layout.names.size();
  while (layout.named_width > 1 && layout.names[layout.named_width - 1].empty())
    --layout.named_width;
  layout.rules.columns = layout.row_width;
  for (std::size_t field = 0; std::string_view const name : layout.policy.declared) {
    auto const columns = find_columns(trimmed(name), layout.names);
    if (columns.size() > 1 ||
        std::ranges::contains(std::span(layout.column_indices).first(field), columns[0])) {
      fail_with<schema_error>(
          {top.origin->name, top.get_line_number(position), std::string(name)},
          "{}: the name {} is repeated, so its column is not clear. The header has {}. If it has a "
          "second row, set .header_rows; to bind by position, use delimited<...> with .header = "
          "true",
          top.describe_location(position), excerpt(name), format_names(layout.names));
    }
    layout.column_indices[field++] = columns[0];
    layout.named_width = std::max<std::size_t>(layout.named_width, columns[0] + 1);
  }
  if (!layout.policy.first_header.empty()) bind_other_columns(layout, top.origin->name);
}

}  // namespace sluice::detail
