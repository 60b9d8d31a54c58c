#pragma once

#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/quotes.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE auto quote_finder::next() -> quoted {
  for (std::size_t at = text_.find(quote_, outside_from_); at != none;
       at = text_.find(quote_, at + 1)) {
    if (!starts_field(at)) continue;
    if (is_in_comment(at)) {
      at = std::min(text_.find('\n', at), text_.size());
      continue;
    }
    std::size_t const close = closing(at);
    outside_from_ = close == none ? text_.size() : close + 1;
    return {at, close};
  }
  return {};
}

inline bool quote_finder::starts_field(std::size_t at) const {
  std::string_view const separator = rules_.separator;
  // Separators can overlap, as in "|||" for "||", so they are matched from where they could
  // start.
  std::size_t from = at;
  while (from > outside_from_ &&
         (is_padding(text_[from - 1]) || separator.find(text_[from - 1]) != none)) {
    --from;
  }
  bool is_start = from == 0 || text_[from - 1] == '\n';
  for (std::string_view gap = text_.substr(from, at - from); !gap.empty();) {
    bool const is_separator = gap.starts_with(separator);
    is_start = is_separator || (is_start && is_padding(gap[0]));
    gap.remove_prefix(is_separator ? separator.size() : 1);
  }
  return is_start;
}

inline std::size_t quote_finder::closing(std::size_t open) const {
  for (std::size_t at = open + 1; at < text_.size(); at += 2) {
    while (at < text_.size() && text_[at] != quote_ && text_[at] != rules_.escape) ++at;
    if (at == text_.size()) break;
    if (text_[at] == quote_ && (at + 1 == text_.size() || text_[at + 1] != quote_)) return at;
  }
  return none;
}

/// An offset at or before `limit` that is outside quotes whatever came before, in standard syntax.
/// An odd run of quotes in the middle of a field is one: it either closes the field or is plain
/// text.
inline std::size_t find_unquoted_offset(std::string_view text, std::size_t limit, char quote,
                                        char separator) {
  while (auto const* const found = static_cast<char const*>(::memrchr(text.data(), quote, limit))) {
    auto const end = static_cast<std::size_t>(found - text.data()) + 1;
    for (limit = end; limit > 0 && text[limit - 1] == quote;) --limit;
    bool const in_middle = limit > 0 && text[limit - 1] != separator && text[limit - 1] != '\n';
    if (in_middle && (end - limit) % 2 == 1 && text[end] != quote) return end;
  }
  return 0;
}

SLUICE_INLINE std::size_t get_whole_quoted_records_size(std::string_view text,
                                                        syntax const& rules) {
  text = text.substr(0, get_whole_lines_size(text));
  while (rules.has_backslash_escapes && !text.empty() &&
         ends_with_escape(text.substr(0, text.size() - 1)))
    text = text.substr(0, get_whole_lines_size(text.substr(0, text.size() - 1)));
  if (!rules.quote || text.find(*rules.quote) == std::string_view::npos) return text.size();

  for (std::size_t back = 1;; back = 16 * back + 256) {
    std::size_t const limit = rules.is_standard() ? text.size() - std::min(back, text.size()) : 0;
    std::size_t const from = find_unquoted_offset(text, limit, *rules.quote, rules.separator[0]);
    quote_finder quotes(text, rules, from);
    std::size_t whole = 0;
    for (std::size_t outside = from;;) {
      auto const [open, close] = quotes.next();
      if (open == quote_finder::none) return text.size();
      auto const line_end = text.substr(outside, open - outside).rfind('\n');
      if (line_end != std::string_view::npos) whole = outside + line_end + 1;
      if (close == quote_finder::none) break;
      outside = close + 1;
    }
    if (whole != 0 || from == 0) return whole;
  }
}

SLUICE_INLINE std::string_view unescaped(std::string_view inner, char quote, char escape,
                                         arena& storage) {
  char* const text = storage.allocate(inner.size());
  for (char* to = text;;) {
    std::size_t at = copy_until(inner, to, quote, escape);
    to += at;
    if (at == inner.size()) return {text, to};
    if (at + 1 < inner.size() && (inner[at + 1] == quote || inner[at + 1] == escape)) ++at;
    *to++ = inner[at];
    inner.remove_prefix(at + 1);
  }
}

}  // namespace sluice::detail
