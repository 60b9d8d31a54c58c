#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <sluice/scheme/csv/row_sample.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

inline constexpr std::size_t max_sampled_rows = 20;

/// The field count of most of the first rows, if only empty or ignored fields set it apart from the
/// header's. A single stray separator thus never changes it.
inline std::size_t find_row_width(table_layout const& layout, leading_rows& rows) {
  dialect const& options = layout.policy.options;
  std::vector<std::size_t> widths;
  for (std::size_t index = 0; index < max_sampled_rows && rows.has_row(index); ++index) {
    raw_record const row = rows[index].raw_fields;
    if (index == 0 && row.size() == layout.header_width) break;
    if (row.size() < layout.named_width) continue;
    bool const is_candidate =
        row.size() < layout.header_width
            ? !options.pad_short_rows
            : options.ignore_extra_fields || layout.is_empty_from(row, layout.header_width);
    widths.push_back(is_candidate ? row.size() : layout.header_width);
  }
  for (std::size_t const width : widths) {
    if (2 * std::ranges::count(widths, width) > std::ssize(widths)) return width;
  }
  return layout.header_width;
}

inline table_layout::preamble find_notes(table_layout const& layout, leading_rows& rows,
                                         text_morsel const& body) {
  for (std::size_t index = 0; index < max_sampled_rows && rows.has_row(index); ++index) {
    raw_record const row = rows[index].raw_fields;
    if (layout.is_note(row) || layout.is_label_row(row)) continue;
    if (index == 0 || !layout.has_row_width(row) || !layout.parses_as_row(row)) break;
    return {body.offset + rows[index].begin.offset,
            layout.policy.binding == column_binding::by_position
                ? body.get_line_number(row[0].data()) - 1
                : layout.policy.options.skip_after_header + index};
  }
  return {};
}

/// MySQL does not escape a CR, so one before an LF is data unless every row has it.
inline bool has_crlf_line_ends(leading_rows& rows, std::string_view text) {
  std::size_t index = 0;
  for (; index < max_sampled_rows && rows.has_row(index); ++index) {
    std::string_view const lines = text.substr(0, rows[index].end);
    if (!lines.ends_with('\n')) break;
    if (!lines.ends_with("\r\n")) return false;
  }
  return index != 0;
}

SLUICE_INLINE void learn_from_first_rows(table_layout& layout, leading_rows& rows,
                                         text_morsel const& body) {
  dialect const& options = layout.policy.options;
  if (options.dump == dump_format::mysql)
    layout.rules.keeps_returns = !has_crlf_line_ends(rows, body.text);
  if (!layout.policy.is_dump() || options.ignore_extra_fields)
    layout.rules.columns = layout.row_width = find_row_width(layout, rows);
  for (std::size_t const column : layout.other_indices)
    layout.rules.columns = std::max(layout.rules.columns, column + 1);
  layout.notes = find_notes(layout, rows, body);
}

}  // namespace sluice::detail
