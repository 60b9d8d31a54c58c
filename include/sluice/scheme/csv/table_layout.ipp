#pragma once

#include <algorithm>
#include <numeric>
#include <utility>

#include <sluice/scheme/csv/table_layout.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE table_layout::table_layout(table_policy declared_policy, syntax declared_rules)
    : policy(std::move(declared_policy)),
      rules(std::move(declared_rules)),
      column_indices(policy.declared.size()),
      named_width(column_indices.size()),
      header_width(named_width),
      row_width(named_width) {
  rules.columns = row_width;
  std::iota(column_indices.begin(), column_indices.end(), 0);
}

SLUICE_INLINE bool table_layout::is_empty_field(std::string_view raw_field) const {
  raw_field = trimmed(raw_field);
  if (is_quoted(raw_field, rules)) raw_field = raw_field.substr(1, raw_field.size() - 2);
  return raw_field.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

SLUICE_INLINE std::size_t table_layout::count_filled_fields(raw_record raw_fields) const {
  return static_cast<std::size_t>(std::ranges::count_if(
      raw_fields, [this](std::string_view raw_field) { return !is_empty_field(raw_field); }));
}

SLUICE_INLINE bool table_layout::is_empty_from(raw_record raw_fields, std::size_t first) const {
  return count_filled_fields(raw_fields.subspan(std::min(first, raw_fields.size()))) == 0;
}

SLUICE_INLINE bool table_layout::has_row_width(raw_record raw_fields) const {
  std::size_t const width = raw_fields.size();
  if (policy.options.pad_short_rows && width <= header_width) return true;
  if (width < named_width) return false;
  if (policy.options.ignore_extra_fields) return true;
  if (!is_empty_from(raw_fields, std::min(header_width, row_width))) return false;
  if (width == row_width || is_last_column_required()) return true;
  // A lost separator would shift a trailing one into the last column, and a stray one would shift
  // an empty value out of it.
  return width < row_width ? !is_empty_field(raw_fields.back()) : width == header_width;
}

inline bool table_layout::is_last_column_required() const {
  auto const last = std::ranges::find(column_indices, named_width - 1);
  return last != column_indices.end() &&
         !can_convert_field(static_cast<std::size_t>(last - column_indices.begin()), {});
}

inline bool table_layout::can_convert_field(std::size_t field, std::string_view raw_field) const {
  field_validator const can_read = policy.validators[field];
  return can_read == nullptr ||
         can_read(policy.readers[field],
                  raw_field.empty() ? "" : parse_column_name(raw_field, rules));
}

SLUICE_INLINE bool table_layout::parses_as_prefix(raw_record raw_fields) const {
  for (std::size_t field = 0; std::size_t const column : column_indices) {
    if (column < raw_fields.size() && !can_convert_field(field, raw_fields[column])) return false;
    ++field;
  }
  return true;
}

SLUICE_INLINE bool table_layout::parses_as_row(raw_record raw_fields) const {
  for (std::size_t field = 0; std::size_t const column : column_indices) {
    if (!can_convert_field(field++, column < raw_fields.size() ? raw_fields[column] : ""))
      return false;
  }
  return true;
}

SLUICE_INLINE bool table_layout::is_note(raw_record raw_fields) const {
  bool const is_sparse =
      count_filled_fields(raw_fields) <= std::max<std::size_t>(named_width / 2, 1);
  if (!has_row_width(raw_fields)) return is_sparse || !parses_as_prefix(raw_fields);
  return named_width > 1 && is_sparse && !parses_as_row(raw_fields);
}

SLUICE_INLINE bool table_layout::is_label_row(raw_record raw_fields) const {
  bool has_label = false;
  for (std::size_t field = 0; field < column_indices.size(); ++field) {
    std::size_t const column = column_indices[field];
    if (policy.validators[field] == nullptr || column >= raw_fields.size() ||
        is_empty_field(raw_fields[column]))
      continue;
    if (can_convert_field(field, raw_fields[column]) ||
        is_digit(parse_column_name(raw_fields[column], rules)[0]))
      return false;
    has_label = true;
  }
  return has_label;
}

}  // namespace sluice::detail
