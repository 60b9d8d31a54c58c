#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <sluice/scheme/column_matching.hpp>
#include <sluice/scheme/columnar/column_type.hpp>
#include <sluice/support/error.hpp>

// Binds a declared field to a column of `file`, or throws a `schema_error`.
namespace sluice::detail {

inline std::uint32_t find_field_column(column_field const& field,
                                       std::vector<std::string> const& names,
                                       std::string const& file) {
  auto const matches = find_columns(field.name, names);
  if (matches.size() != 1) {
    fail_with<schema_error>(
        {file, 0, std::string(field.name)}, "{} has {} column {}. The names found are {}", file,
        matches.empty() ? "no" : "more than one", excerpt(field.name), format_names(names));
  }
  return matches[0];
}

inline void require_readable(column_field const& field, column_type const& column,
                             std::string const& file) {
  if (can_read(field.type, column)) return;
  fail_with<schema_error>({file, 0, std::string(field.name)},
                          "{}: the column {} is {}, but its field is declared as {}. Declare the "
                          "column's own type, and then convert it",
                          file, excerpt(field.name), column.name, field.type.name);
}

}  // namespace sluice::detail
