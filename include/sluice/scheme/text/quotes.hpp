#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/instruction_sets.hpp>

// The rules of quoting, in every dialect. A quote opens a field only at the field's first byte, so
// `5" disk` is plain text, and counting quotes cannot tell where a record starts.
namespace sluice::detail {

/// Finds the quoted parts of text, one after another.
class quote_finder {
 public:
  static constexpr std::size_t none = std::string_view::npos;

  /// From `open` up to and including `close`. Either is `none` where the text ends first.
  struct quoted {
    std::size_t open = none;
    std::size_t close = none;
  };

  /// `text` starts with a record, and `from` is outside quotes.
  quote_finder(std::string_view text, syntax const& rules, std::size_t from = 0)
      : text_(text), rules_(rules), quote_(rules.quote.value_or(0)), outside_from_(from) {}

  quoted next();

  /// Whether the field ends after this closing quote, as it must.
  [[nodiscard]] bool ends_field(std::size_t close) const {
    std::string_view rest = text_.substr(close + 1);
    while (!rest.empty() && is_padding(rest[0])) rest.remove_prefix(1);
    std::size_t const after_returns = rest.find_first_not_of('\r');
    return after_returns == none || rest[after_returns] == '\n' ||
           rest.starts_with(rules_.separator);
  }

 private:
  [[nodiscard]] bool is_padding(char c) const {
    return rules_.trim && is_space(c) && c != rules_.separator[0];
  }

  [[nodiscard]] bool starts_field(std::size_t at) const;

  [[nodiscard]] bool is_in_comment(std::size_t at) const {
    if (rules_.comment.empty()) return false;
    while (at > outside_from_ && text_[at - 1] != '\n') --at;
    return (at == 0 || text_[at - 1] == '\n') && rules_.is_comment(text_.substr(at));
  }

  [[nodiscard]] std::size_t closing(std::size_t open) const;

  std::string_view text_;
  syntax const& rules_;
  char quote_;
  std::size_t outside_from_;
};

/// Whether a backslash escapes the byte that follows `text`.
constexpr bool ends_with_escape(std::string_view text) {
  return (text.size() - (text.find_last_not_of('\\') + 1)) % 2 == 1;
}

/// The length of the records that are sure to be whole when more text follows. In standard syntax
/// it usually reads just the last few of them.
std::size_t get_whole_quoted_records_size(std::string_view text, syntax const& rules);

/// Which of 64 bytes are `a` or `b`.
[[gnu::always_inline]] inline std::uint64_t match_either(char const* bytes, char a, char b) {
  return inline_bytes::equal(bytes, a) | (a == b ? 0 : inline_bytes::equal(bytes, b));
}

/// For padded text. Its strides are wide, so that their number seldom varies.
[[gnu::always_inline]] inline bool contains_either(std::string_view text, char a, char b) {
  for (;; text.remove_prefix(128)) {
    std::uint64_t const low = match_either(text.data(), a, b);
    std::uint64_t const high = match_either(text.data() + 64, a, b);
    auto const first = static_cast<std::size_t>(std::countr_zero(low));
    std::size_t const at = first + (first >> 6) * static_cast<std::size_t>(std::countr_zero(high));
    if (text.size() <= 128 || at < 128) return at < text.size();
  }
}

/// Copies padded text to a padded place, up to the first byte that is `a` or `b`. Returns how many
/// it copied.
[[gnu::always_inline]] inline std::size_t copy_until(std::string_view text, char* to, char a,
                                                     char b) {
  for (std::size_t done = 0; done < text.size(); done += 64) {
    char const* const bytes = text.data() + done;
    std::uint64_t const found = match_either(bytes, a, b);
    std::memcpy(to + done, bytes, 64);
    if (found != 0)
      return std::min(done + static_cast<std::size_t>(std::countr_zero(found)), text.size());
  }
  return text.size();
}

/// What stands between a field's quotes, which is padded, with its escapes undone.
std::string_view unescaped(std::string_view inner, char quote, char escape, arena& storage);

}  // namespace sluice::detail
