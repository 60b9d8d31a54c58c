#pragma once

#include <algorithm>
#include <charconv>

#include <sluice/scheme/csv/dump_escapes.hpp>
#include <sluice/scheme/text/quotes.hpp>
#include <sluice/support/instruction_sets.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/utf8.hpp>

namespace sluice::detail {

constexpr char decode_escape_letter(char letter, dump_format format) {
  bool const is_mysql = format == dump_format::mysql;
  switch (letter) {
    case 'b': return '\b';
    case 'n': return '\n';
    case 'r': return '\r';
    case 't': return '\t';
    case 'f': return is_mysql ? letter : '\f';
    case 'v': return is_mysql ? letter : '\v';
    case '0': return '\0';
    case 'Z': return is_mysql ? '\x1A' : letter;
    default: return letter;
  }
}

/// Removes up to three octal digits, or `x` and up to two hexadecimal ones, from the start of
/// `text`.
inline std::optional<char> consume_numeric_escape(std::string_view& text) {
  bool const is_hexadecimal = text.starts_with('x');
  std::string_view const digits = text.substr(0, 3).substr(is_hexadecimal ? 1 : 0);
  unsigned code = 0;
  auto const [end, status] =
      std::from_chars(digits.data(), digits.data() + digits.size(), code, is_hexadecimal ? 16 : 8);
  if (status != std::errc{}) return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return static_cast<char>(code);
}

SLUICE_INLINE std::optional<std::string_view> decode_dump_field(std::string_view raw_field,
                                                                dump_format format,
                                                                arena& storage) {
  if (raw_field == dump_null_text) return raw_field.substr(0, 0);
  char* const start = storage.allocate(raw_field.size());
  char* output = start;
  bool has_numeric_escape = false;
  for (std::size_t size = 0;
       (size = copy_until(raw_field, output, '\\', '\\')) + 1 < raw_field.size();) {
    output += size;
    raw_field.remove_prefix(size + 1);
    bool const may_be_numeric =
        format == dump_format::postgresql && (is_digit(raw_field[0]) || raw_field[0] == 'x');
    if (auto const byte = may_be_numeric ? consume_numeric_escape(raw_field) : std::nullopt) {
      *output++ = *byte;
      has_numeric_escape = true;
    } else {
      *output++ = decode_escape_letter(raw_field[0], format);
      raw_field.remove_prefix(1);
    }
  }
  // `copy_until` has copied the rest, including a backslash that ends the field.
  std::string_view const value(start, output + raw_field.size());
  if (has_numeric_escape &&
      find_bad_utf8{value, true}.run<baseline_bytes>() != std::string_view::npos)
    return std::nullopt;
  return value;
}

SLUICE_INLINE bool encode_dump_field(std::string_view text, dump_format format, char separator,
                                     text_buffer& out) {
  char* output = out.prepare(2 * text.size());
  for (char const byte : text) {
    if (byte == '\0' && format == dump_format::postgresql) return false;
    char const letter = byte == '\n'   ? 'n'
                        : byte == '\r' ? 'r'
                        : byte == '\t' ? 't'
                        : byte == '\0' ? '0'
                                       : byte;
    if (letter != byte || byte == '\\' || byte == separator) *output++ = '\\';
    *output++ = letter;
  }
  out.extend_to(output);
  return true;
}

}  // namespace sluice::detail
