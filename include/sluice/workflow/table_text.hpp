#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/support/utf8.hpp>

// Text for a terminal.

namespace sluice::detail {

/// The columns that a byte of UTF-8 adds: two for the first of an East Asian character or an emoji.
constexpr std::size_t get_byte_width(char c) {
  auto const byte = static_cast<unsigned char>(c);
  return is_continuation_byte(c) ? 0 : byte >= 0xE3 && byte != 0xEE ? 2 : 1;
}

inline std::size_t get_width(std::string_view text) {
  std::size_t width = 0;
  for (char const c : text) width += get_byte_width(c);
  return width;
}

/// Without control codes, and truncated to a width.
[[gnu::noinline]] inline std::string fit_to_width(std::string_view text, std::size_t width) {
  std::string shown = excerpt(text, SIZE_MAX).substr(1);
  shown.pop_back();
  if (get_width(shown) <= width) return shown;
  std::size_t size = 0;
  for (std::size_t used = 3; (used += get_byte_width(shown[size])) <= width;) ++size;
  return shown.substr(0, size) + "...";
}

/// `raw_fields` holds row after row. Columns of numbers stand to the right.
inline std::string format_table(std::span<std::string_view const> names,
                                std::vector<std::string> const& raw_fields,
                                std::span<bool const> is_number) {
  if (names.empty()) return {};
  std::vector<std::string> lines(raw_fields.size() / names.size() + 2);
  for (std::size_t column = 0; column < names.size(); ++column) {
    std::string const name = escape_controls(names[column], "");
    std::size_t width = get_width(name);
    for (std::size_t at = column; at < raw_fields.size(); at += names.size())
      width = std::max(width, get_width(raw_fields[at]));
    std::string const rule(width, '-');
    bool const is_right = !is_number.empty() && is_number[column];
    for (std::size_t line = 0; line < lines.size(); ++line) {
      std::string_view const raw_field = line == 0 ? name
                                         : line == 1
                                             ? rule
                                             : raw_fields[(line - 2) * names.size() + column];
      std::string const gap(width - get_width(raw_field), ' ');
      lines[line] += format_message("{}{}{}", column == 0 ? "" : "  ", is_right ? gap : raw_field,
                                    is_right ? raw_field : gap);
    }
  }
  std::string text;
  for (std::string const& line : lines)
    text.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
  return text;
}

}  // namespace sluice::detail
