#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <sluice/scheme/csv/dump_escapes.hpp>
#include <sluice/scheme/csv/footer.hpp>
#include <sluice/scheme/csv/row_advice.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/quotes.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

inline constexpr std::string_view dump_advice =
    ". If the file is a database's text dump, set .dump = dump_format::mysql or "
    "dump_format::postgresql";

/// For a record whose position suggests that it is outside the table.
inline std::string get_position_advice(table_layout const& layout, text_morsel const& morsel,
                                       std::string_view record) {
  dialect const& options = layout.policy.options;
  if (morsel.offset + static_cast<std::uint64_t>(record.data() - morsel.text.data()) <
      layout.notes.end) {
    return layout.policy.binding == column_binding::by_position
               ? format_message(". If it is a title or a header, set .skip_rows = {}",
                                layout.notes.skip_count)
               : format_message(". If it holds units or notes, set .skip_after_header = {}",
                                layout.notes.skip_count);
  }
  if (morsel.is_last && options.footer_rows != 0U) {
    // A declared footer is no longer in the text, and a total is counted with the notes above it.
    std::size_t const footer_size = options.footer_rows ? 0 : morsel.footer.size();
    trailer const notes =
        find_last_notes({morsel.text.data(), morsel.text.size() + footer_size}, layout);
    if (record.data() >= morsel.text.data() + notes.offset)
      return format_message(". If it is part of a footer, set .footer_rows = {}",
                            options.footer_rows.value_or(0) + notes.row_count);
  }
  if (std::string_view const above = morsel.get_line_above(record.data());
      !above.empty() && !layout.policy.is_dump() &&
      is_blank(without_trailing_returns(above.substr(0, above.size() - 1)), layout.rules.separator))
    return ". If the table ends at its first blank row, set .ends_at_blank_row";
  return {};
}

/// For a record that has the wrong width because it is in another syntax.
inline std::string_view get_syntax_advice(table_layout const& layout, text_morsel const& morsel,
                                          std::string_view record, raw_record raw_fields) {
  if (layout.policy.is_dump()) return {};
  std::string_view const above = morsel.get_line_above(record.data());
  if (ends_with_escape(above.substr(0, above.size() - 1)) ||
      std::ranges::any_of(raw_fields, ends_with_escape))
    return dump_advice;
  syntax single_quoted = layout.rules;
  single_quoted.quote = '\'';
  if (!layout.policy.is_quote_declared() && record.contains('\'') &&
      std::ranges::any_of(split_record(record, single_quoted), [&](std::string_view raw_field) {
        return is_quoted(raw_field, single_quoted) && raw_field.contains(layout.rules.separator);
      }))
    return R"(. If values are in single quotes, set .quote = '\'')";
  return {};
}

inline std::string get_short_row_advice(table_layout const& layout, std::string_view record,
                                        raw_record raw_fields) {
  for (std::string_view const mark : {"#", "//", "%", "--"}) {
    if (record.starts_with(mark))
      return format_message(". To skip such lines, set .comment = \"{}\"", mark);
  }
  bool const is_prose = raw_fields.size() == 1 && record.contains(' ');
  if (is_prose || !layout.parses_as_prefix(raw_fields))
    return ". To skip notes, set .comment; to stop reading at one, set .end_marker";
  return ". A value that holds a line end must be quoted. If only values at the end of the row are "
         "missing, set .pad_short_rows";
}

inline std::string get_long_row_advice(table_layout const& layout, raw_record raw_fields) {
  std::string advice = ". A value that holds the separator must be quoted";
  // A space after a separator shows one that belongs to a text.
  if (!layout.rules.trim &&
      std::ranges::any_of(raw_fields.subspan(1), [](std::string_view raw_field) {
        return raw_field.size() > 1 && raw_field[0] == ' ' && is_letter(raw_field[1]);
      }))
    return advice;
  if (layout.parses_as_row(raw_fields))
    advice += format_message(". If the first {} fields are the columns, set .ignore_extra_fields",
                             layout.header_width);
  if (layout.policy.binding == column_binding::by_name &&
      raw_fields.size() == layout.header_width + 1 && !layout.is_empty_field(raw_fields.back()) &&
      layout.parses_as_row(raw_fields.subspan(1)))
    advice +=
        ". If the header has no name for the first column, use delimited<...> with .header = true";
  return advice;
}

SLUICE_INLINE std::string get_row_advice(table_layout const& layout, text_morsel const& morsel,
                                         std::string_view record, bool failed_to_convert) {
  if (record == end_of_copy)
    return R"(. To stop at the end of a COPY block, set .end_marker = "\\.")";
  if (failed_to_convert) {
    if (!layout.policy.is_dump() && layout.rules.separator == "\t" &&
        record.contains(dump_null_text))
      return std::string(dump_advice);
    return get_position_advice(layout, morsel, record);
  }
  auto const raw_fields = split_record(record, layout.rules);
  if (layout.has_row_width(raw_fields)) return {};
  if (auto const advice = get_syntax_advice(layout, morsel, record, raw_fields); !advice.empty())
    return std::string(advice);
  std::string const advice = get_position_advice(layout, morsel, record);
  return advice + (raw_fields.size() <= std::min(layout.header_width, layout.row_width)
                       ? get_short_row_advice(layout, record, raw_fields)
                       : get_long_row_advice(layout, raw_fields));
}

}  // namespace sluice::detail
