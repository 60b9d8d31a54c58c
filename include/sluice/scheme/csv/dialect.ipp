#pragma once

#include <sluice/scheme/csv/dialect.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/state.hpp>

namespace sluice {

SLUICE_INLINE std::string dialect::get_state() const {
  return detail::serialize_state(separator, encoding, null_values, decimal_mark, thousands_mark,
                                 currency, year, reference_date, null_text, header, quote, escape,
                                 comment, trim, pad_short_rows, spreadsheet, dump,
                                 ignore_extra_fields, skip_rows, header_rows, skip_after_header,
                                 ends_at_blank_row, end_marker, footer_rows, repeated_headers);
}

}  // namespace sluice

namespace sluice::detail {

inline std::optional<char> one_byte(char const* option, std::string_view text) {
  if (text.empty()) return std::nullopt;
  if (text.size() != 1 || is_line_end(text[0]) || text[0] == '\0' || (text[0] & 0x80) != 0) {
    fail("{} must be one ASCII character, and no line end", option);
  }
  return text[0];
}

SLUICE_INLINE dialect apply_defaults(dialect options, std::string_view null_text) {
  if (options.header_rows == 0)
    fail(".header_rows must be at least 1. For a file without a header, set .header = false");
  if (options.dump != dump_format::none) {
    null_text = dump_null_text;
    if (!options.null_text.empty()) options.null_values.emplace_back(null_text);
    if (options.repeated_headers == repeated_header::automatic)
      options.repeated_headers = repeated_header::data;
  }
  if (options.null_text.empty()) options.null_text = null_text;
  return options;
}

inline syntax make_dump_syntax(dialect const& options) {
  if (!options.quote.view().empty() || options.escape.is_given() || options.comment.is_given() ||
      options.trim || options.spreadsheet)
    fail(".dump cannot be combined with .quote, .escape, .comment, .trim or .spreadsheet");
  char const separator = one_byte(".separator", options.separator.view_or("\t")).value_or('\\');
  if (is_letter(separator) || is_digit(separator) || separator == '\\' || separator == '.')
    fail("with .dump, .separator cannot be empty, a letter, a digit, a backslash or a point");
  return {.separator = {separator}, .has_backslash_escapes = true};
}

SLUICE_INLINE syntax make_syntax(dialect const& options, std::string_view default_separator) {
  if (options.dump != dump_format::none) return make_dump_syntax(options);
  syntax rules{.separator = std::string(options.separator.view_or(default_separator)),
               .quote = one_byte(".quote", options.quote.view_or("\"")),
               .escape = one_byte(".escape", options.escape.view()),
               .comment = std::string(options.comment.view()),
               .trim = options.trim};
  check_separator(rules.separator);
  if (rules.escape == rules.quote) rules.escape.reset();
  if (rules.quote && (rules.separator + rules.comment).find(*rules.quote) != std::string::npos) {
    fail("neither .separator nor .comment can hold the quote");
  }
  return rules;
}

SLUICE_INLINE cell_format make_cell_format(dialect const& options) {
  cell_format format{options.null_values, options.decimal_mark, options.thousands_mark,
                     options.currency,    options.year,         options.reference_date};
  format.keeps_empty_text = options.dump != dump_format::none;
  if (!options.null_text.empty()) format.null_values.push_back(options.null_text);
  return format;
}

}  // namespace sluice::detail
