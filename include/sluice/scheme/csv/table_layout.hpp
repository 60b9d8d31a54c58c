#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/scheme/csv/header.hpp>
#include <sluice/scheme/csv/table_policy.hpp>
#include <sluice/scheme/text/syntax.hpp>

namespace sluice::detail {

using raw_record = std::span<std::string_view const>;

/// The columns of one delimited file, as the scheme declares them and the file's head shows them.
struct table_layout {
  /// The layout of a file whose head changes nothing.
  table_layout(table_policy declared_policy, syntax declared_rules);

  table_policy policy;
  syntax rules;  ///< Its `columns` is the field count of the records that are split fastest.
  std::vector<std::string> names;
  header_matcher header;
  bool has_field_directive = false;
  std::vector<std::uint32_t> column_indices;  ///< The column of each declared field.
  std::vector<std::uint32_t> other_indices;   ///< That of each of the first header's other columns.

  // Trailing separators, on the header or on the rows, make these three differ.
  std::size_t named_width;   ///< The columns up to the last that has a name or is declared.
  std::size_t header_width;  ///< The fields of the header or, by position, those declared.
  std::size_t row_width;     ///< The fields of most of the first rows.

  /// The records before the first row that look like notes or units.
  struct preamble {
    std::uint64_t end = 0;  ///< An offset in the file.
    /// The `.skip_after_header`, or without a header the `.skip_rows`, that skips them.
    std::uint64_t skip_count = 0;
  } notes;

  /// Whether a raw field has only white space, in quotes or not.
  [[nodiscard]] bool is_empty_field(std::string_view raw_field) const;
  [[nodiscard]] std::size_t count_filled_fields(raw_record raw_fields) const;
  /// Whether all fields from the index `first` on are empty.
  [[nodiscard]] bool is_empty_from(raw_record raw_fields, std::size_t first) const;

  /// Whether each field is certain to be in its column, or the options say so.
  [[nodiscard]] bool has_row_width(raw_record raw_fields) const;

  /// Whether every declared field converts. Missing `raw_fields` are empty.
  [[nodiscard]] bool parses_as_row(raw_record raw_fields) const;
  /// The same for just the fields that are present.
  [[nodiscard]] bool parses_as_prefix(raw_record raw_fields) const;

  /// Whether the record is no valid row, and looks like a title or a footnote.
  [[nodiscard]] bool is_note(raw_record raw_fields) const;
  /// Whether it has words instead of every typed value, as a row of units has.
  [[nodiscard]] bool is_label_row(raw_record raw_fields) const;

 private:
  [[nodiscard]] bool can_convert_field(std::size_t field, std::string_view raw_field) const;
  /// If so, an empty field after that column cannot be its value, shifted by a stray separator.
  [[nodiscard]] bool is_last_column_required() const;
};

}  // namespace sluice::detail
