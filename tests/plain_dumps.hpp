#pragma once

// A slow and obvious reader of PostgreSQL's and MySQL's text dumps.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace testing {

using dump_row = std::vector<std::optional<std::string>>;

/// Removes up to `max_count` digits from `text`, and returns their value if there are any.
inline std::optional<char> take_digits(std::string_view& text, std::size_t base, int max_count) {
  std::optional<std::size_t> value;
  for (; max_count > 0 && !text.empty(); --max_count, text.remove_prefix(1)) {
    std::size_t digit = std::string_view("0123456789abcdefABCDEF").find(text[0]);
    if (digit != std::string_view::npos && digit >= 16) digit -= 6;
    if (digit >= base) break;
    value = value.value_or(0) * base + digit;
  }
  return value ? std::optional(static_cast<char>(*value)) : std::nullopt;
}

/// Removes an escape sequence, whose backslash is already gone, from `text`.
inline char take_escape(std::string_view& text, bool is_mysql) {
  if (auto const octal = is_mysql ? std::nullopt : take_digits(text, 8, 3)) return *octal;
  char const letter = text[0];
  text.remove_prefix(1);
  if (letter == 'x' && !is_mysql) return take_digits(text, 16, 2).value_or('x');
  std::size_t const index = std::string_view(is_mysql ? "bnrtZ0" : "bnrtfv").find(letter);
  return index == std::string_view::npos ? letter
                                         : (is_mysql ? "\b\n\r\t\x1A\0" : "\b\n\r\t\f\v")[index];
}

/// For text with tabs and LF line ends.
inline std::vector<dump_row> read_dump_plainly(std::string_view text, bool is_mysql) {
  std::vector<dump_row> rows;
  for (char terminator = '\n'; !text.empty() || terminator == '\t';) {
    if (terminator == '\n') rows.emplace_back();
    std::string_view const start = text;
    std::string value;
    while (!text.empty() && text[0] != '\t' && text[0] != '\n') {
      char const byte = text[0];
      text.remove_prefix(1);
      value += byte == '\\' && !text.empty() ? take_escape(text, is_mysql) : byte;
    }
    bool const is_null = start.substr(0, start.size() - text.size()) == "\\N";
    rows.back().push_back(is_null ? std::nullopt : std::optional(value));
    terminator = text.empty() ? '\n' : text[0];
    text.remove_prefix(text.empty() ? 0 : 1);
  }
  return rows;
}

}  // namespace testing
