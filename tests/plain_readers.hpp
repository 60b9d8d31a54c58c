#pragma once

// Slow and obvious versions of what the scanner does.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <ranges>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/support/fmt.hpp>

namespace testing {

inline bool skip(std::string_view& text, std::string_view prefix) {
  bool const found = text.starts_with(prefix);
  if (found) text.remove_prefix(prefix.size());
  return found;
}

/// Skips any CRs and then an LF, or CRs that end the text.
inline bool skip_line_end(std::string_view& text) {
  std::size_t const end = std::min(text.find_first_not_of('\r'), text.size());
  if (text.empty() || (end < text.size() && text[end] != '\n')) return false;
  text.remove_prefix(std::min(end + 1, text.size()));
  return true;
}

/// Decodes by the definition: the shortest form of a scalar value.
inline bool decodes(std::string_view text) {
  while (!text.empty()) {
    auto const lead = static_cast<unsigned char>(text[0]);
    auto const ones = static_cast<std::size_t>(std::countl_one(lead));
    std::size_t const size = std::max<std::size_t>(ones, 1);
    if (ones == 1 || size > 4 || size > text.size()) return false;
    unsigned point = lead & (0x7FU >> ones);
    for (char const next : text.substr(1, size - 1)) {
      if ((next & 0xC0) != 0x80) return false;
      point = point << 6 | (static_cast<unsigned>(next) & 0x3F);
    }
    constexpr std::array min_value{0U, 0U, 0x80U, 0x800U, 0x10000U};
    if (point < min_value[size] || point > 0x10FFFF || (point >= 0xD800 && point < 0xE000))
      return false;
    text.remove_prefix(size);
  }
  return true;
}

/// Reads two columns a byte at a time, and gives what the library should: the rows, or the line of
/// the first error.
struct plain_reader {
  std::string_view rest;
  std::string_view separator;
  int line = 1;

  bool line_end() {
    bool const found = skip_line_end(rest);
    line += found ? 1 : 0;
    return found;
  }
  [[nodiscard]] bool at_field_end() const {
    std::string_view copy = rest;
    return rest.empty() || skip_line_end(copy) || rest.starts_with(separator);
  }

  /// Returns false if the text ends inside the quotes.
  bool quoted(std::string& raw_field) {
    while (!rest.empty()) {
      std::string_view const before = rest;
      if (skip(rest, "\"") && !rest.starts_with('"')) return true;
      bool const is_line_end = before.size() == rest.size() && line_end();
      raw_field += is_line_end ? before.substr(0, before.size() - rest.size()) : rest.substr(0, 1);
      rest.remove_prefix(is_line_end ? 0 : 1);
    }
    return false;
  }

  struct record {
    int line = 0;  ///< Where it starts, or where a quote opens that is never closed.
    std::vector<std::string> values{};
    std::size_t filled_width = 0;  ///< The fields up to the last that has more than white space.
    bool is_blank = true;
    bool is_bad = false;
  };

  /// Whether a raw field has only white space, in quotes or not.
  static bool is_empty(std::string_view raw_field) {
    while (skip(raw_field, " ") || skip(raw_field, "\t")) continue;
    raw_field = raw_field.substr(0, raw_field.find_last_not_of(" \t") + 1);
    if (raw_field.size() >= 2 && raw_field.starts_with('"') && raw_field.ends_with('"'))
      raw_field = raw_field.substr(1, raw_field.size() - 2);
    return raw_field.find_first_not_of(" \t\r\n") == std::string_view::npos;
  }

  record read_record() {
    record current{line};
    do {
      char const* const start = rest.data();
      auto& value = current.values.emplace_back();
      if (int const opened = line; skip(rest, "\"")) {
        if (!quoted(value)) return {.line = opened, .is_blank = false, .is_bad = true};
        current.is_bad |= !at_field_end();
        current.is_blank = false;
      }
      for (; !at_field_end(); rest.remove_prefix(1)) value += rest[0];
      if (!is_empty({start, rest.data()})) current.filled_width = current.values.size();
      current.is_blank &=
          value.empty() || (current.values.size() == 1 && !rest.starts_with(separator) &&
                            value.find_first_not_of(" \t") == std::string::npos);
    } while (skip(rest, separator));
    line_end();
    return current;
  }

  /// The field count of a row, which is more than 2 if most of the first 20 have the same trailing
  /// separators.
  static std::size_t find_row_width(std::vector<record> const& records) {
    std::vector<std::size_t> widths;
    for (record const& current : records | std::views::take(20)) {
      if (current.is_bad || records[0].values.size() == 2) break;
      if (current.values.size() >= 2)
        widths.push_back(current.filled_width <= 2 ? current.values.size() : 2);
    }
    for (std::size_t const width : widths) {
      if (2 * std::ranges::count(widths, width) > std::ssize(widths)) return width;
    }
    return 2;
  }

  std::string read() {
    std::vector<record> records;
    while (!rest.empty()) {
      if (record current = read_record(); !current.is_blank) records.push_back(std::move(current));
    }
    std::size_t const row_width = find_row_width(records);
    std::string result;
    for (record const& current : records) {
      // A row may lack the trailing separators, unless one could have become its second field.
      bool const has_row_width = current.values.size() == row_width ||
                                 (current.values.size() == 2 && current.filled_width == 2);
      if (current.is_bad || !has_row_width || current.filled_width > 2)
        return fmt::format("line {}:", current.line);
      result += fmt::format("<{}><{}>\n", current.values[0], current.values[1]);
    }
    return result;
  }

  /// Whether the library's output or error, `actual`, agrees with `expected`, the result of `read`.
  static bool agrees(std::string const& expected, std::string const& actual) {
    return expected.starts_with("line") ? actual.starts_with("input, " + expected)
                                        : actual == expected;
  }
};

}  // namespace testing
