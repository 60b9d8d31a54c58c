#pragma once

#include <utility>

#include <sluice/scheme/csv/table_policy.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/cell_format.hpp>

namespace sluice::detail {

/// A header of one column suits any separator, and then the first is taken. So a comma comes last
/// where it is part of the first field's numbers.
inline std::string_view get_candidate_separators(cell_format const& format) {
  return format.decimal_mark.view() == "," || format.thousands_mark.view() == "," ? ";\t|,"
                                                                                  : ",;\t|";
}

SLUICE_INLINE table_policy make_table_policy(dialect const& options, bool is_csv,
                                             std::vector<std::string_view> declared,
                                             std::span<field_validator const> validators,
                                             field_readers const& readers,
                                             std::span<source_column const> first_header) {
  using enum column_binding;
  column_binding const binding = !options.header.value_or(is_csv) ? by_position
                                 : is_csv                         ? by_name
                                                                  : by_position_after_header;
  bool const finds_separator =
      binding == by_name && !options.separator.is_given() && options.dump == dump_format::none;
  std::string_view const separators =
      finds_separator
          ? get_candidate_separators(declared.empty() ? cell_format{} : readers[0].get_format())
          : "";
  return {options,    is_csv,  binding,     separators, std::move(declared),
          validators, readers, first_header};
}

}  // namespace sluice::detail
