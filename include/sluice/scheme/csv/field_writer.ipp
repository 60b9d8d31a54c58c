#pragma once

#include <utility>

#include <sluice/scheme/column_matching.hpp>
#include <sluice/scheme/csv/dump_escapes.hpp>
#include <sluice/scheme/csv/field_writer.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/quotes.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE field_writer::field_writer(std::string_view field, bool is_nullable, syntax rules,
                                         dialect const& options, cell_format const& format)
    : field_(field),
      rules_(std::move(rules)),
      null_text_(options.null_text),
      null_values_(is_nullable ? format.null_values : std::vector<std::string>{}),
      decimal_mark_(format.decimal_mark.view_or(".")),
      separator_(static_cast<unsigned char>(rules_.separator[0])),
      quote_(static_cast<unsigned char>(
          rules_.quote.value_or(rules_.has_backslash_escapes ? '\\' : '\n'))),
      reserved_(rules_.has_backslash_escapes ? '\0' : '\n'),
      dump_(options.dump),
      is_nullable_(is_nullable),
      is_spreadsheet_(options.spreadsheet) {
  if (dump_ != dump_format::none)
    std::erase(null_values_, dump_null_text);  // No value is written so.
  needs_checks_ =
      is_spreadsheet_ || rules_.trim || !rules_.comment.empty() || !null_values_.empty();
  if (breaks_row(null_text_)) fail(".null_text cannot hold the separator, a quote or a line end");
}

SLUICE_INLINE void field_writer::rewrite_escaped(std::size_t start, bool is_number,
                                                 text_buffer& out) {
  printed_ = out.view().substr(start);
  out.truncate(start);
  if (auto const point = printed_.find('.'); is_number && point != std::string::npos) {
    printed_.replace(point, 1, decimal_mark_);
  }
  if (is_null_spelling(printed_)) fail_to_write(printed_, "it would be read back as null");
  std::size_t const size = printed_.size();
  write_checked({printed_.append(padding, 0).data(), size}, !is_number, out);
}

SLUICE_INLINE void field_writer::write_quoted(std::string_view text, text_buffer& out,
                                              bool guarded) const {
  if (dump_ != dump_format::none) {
    if (!encode_dump_field(text, dump_, rules_.separator[0], out))
      fail_to_write(text, "PostgreSQL's text cannot hold a NUL");
    return;
  }
  if (!rules_.quote) fail_to_write(text, "it would not be read back the same, and quoting is off");
  char const quote = *rules_.quote;
  char const escape = rules_.escape.value_or(quote);
  char* to = out.prepare(2 * text.size() + 3);
  *to++ = quote;
  if (guarded) *to++ = '\'';
  for (std::size_t at = 0; (at = copy_until(text, to, quote, escape)) < text.size();
       text.remove_prefix(at + 1)) {
    to += at;
    *to++ = escape;
    *to++ = text[at];
  }
  to += text.size();
  *to++ = quote;
  out.extend_to(to);
}

SLUICE_INLINE void field_writer::write_checked(std::string_view text, bool may_be_formula,
                                               text_buffer& out) const {
  if (dump_ != dump_format::none) {
    if (is_null_spelling(text)) fail_to_write(text, "it would be read back as null");
    write_quoted(text, out);
    return;
  }
  bool const guarded = is_spreadsheet_ && may_be_formula && looks_like_formula(text);
  if (breaks_row(text) || guarded || (is_nullable_ && text.empty()) || is_null_spelling(text) ||
      (rules_.trim && trimmed(text) != text) || may_start_comment(text)) {
    write_quoted(text, out, guarded);
  } else {
    out.append(text);
  }
}

inline bool field_writer::breaks_row(std::string_view text) const {
  std::string_view const separator = rules_.separator;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (is_line_end(text[at]) || text[at] == rules_.quote) return true;
    if (text[at] == separator[0] && separator.starts_with(text.substr(at, separator.size())))
      return true;
  }
  return false;
}

inline void field_writer::fail_to_write(std::string_view text, std::string_view why) const {
  fail("field {}: {} cannot be written, because {}", excerpt(field_), excerpt(text), why);
}

}  // namespace sluice::detail
