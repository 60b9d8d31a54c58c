#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <sluice/scheme/text/escape_mask.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/instruction_sets.hpp>

// Finds where JSON values end in padded text, without validating them.
namespace sluice::detail {

constexpr bool is_json_space(char c) { return c == ' ' || c == '\n' || c == '\t' || c == '\r'; }

constexpr std::string_view without_trailing_json_space(std::string_view text) {
  while (!text.empty() && is_json_space(text.back())) text.remove_suffix(1);
  return text;
}

constexpr std::string_view without_leading_json_space(std::string_view text) {
  while (!text.empty() && is_json_space(text.front())) text.remove_prefix(1);
  return text;
}

/// The offset of the first closing bracket that `text` has not opened or, if it `StopsAtComma`, of
/// a comma before that at the same depth. The size of `text` if there is neither.
template <bool StopsAtComma>
std::size_t find_json_delimiter(std::string_view text) {
  using bytes = inline_bytes;
  std::size_t depth = 0;
  std::uint64_t in_string = 0;
  std::uint64_t escapes = 0;
  for (std::size_t offset = 0; offset < text.size(); offset += 64) {
    char const* const block = text.data() + offset;
    std::uint64_t const carried = escapes >> 63;
    escapes = find_escaping_backslashes(bytes::equal(block, '\\'), escapes);
    std::uint64_t const escaped = escapes << 1 | carried;
    in_string = bytes::prefix_parity(bytes::equal(block, '"') & ~escaped) ^ -(in_string >> 63);
    std::uint64_t const opening = bytes::equal(block, '{') | bytes::equal(block, '[');
    std::uint64_t const closing = bytes::equal(block, '}') | bytes::equal(block, ']');
    std::uint64_t const commas = StopsAtComma ? bytes::equal(block, ',') : 0;
    for (std::uint64_t marks =
             (opening | closing | commas) & ~in_string & get_low_bits(text.size() - offset);
         marks != 0; marks &= marks - 1) {
      auto const index = static_cast<std::size_t>(std::countr_zero(marks));
      if (depth == 0 && (opening >> index & 1) == 0) return offset + index;
      depth += (opening >> index & 1) - (closing >> index & 1);
    }
  }
  return text.size();
}

/// The size of the string that `text` starts with, with both quotes. 0 if it is not closed, or has
/// a control character.
[[gnu::always_inline]] inline std::size_t measure_json_string(std::string_view text,
                                                              bool& has_escape) {
  for (std::size_t size = 1; size < text.size(); size += 2) {
    size += find_byte(text.substr(size), [](byte_vector bytes) {
      return (bytes == '"') | (bytes == '\\') | (bytes < 0x20);
    });
    if (size >= text.size()) break;
    if (text[size] == '"') return size + 1;
    if (text[size] != '\\' || size + 1 == text.size() ||
        static_cast<unsigned char>(text[size + 1]) < 0x20)
      break;
    has_escape = true;
  }
  return 0;
}

/// The size of the number or keyword that `text` starts with.
[[gnu::always_inline]] inline std::size_t measure_json_scalar(std::string_view text) {
  return std::min(text.size(), find_byte(text, [](byte_vector bytes) {
                    // Setting bit 5 turns `[`, `\` and `]` into the three from `{` on.
                    return (bytes <= '"') | (bytes == ',') | (bytes == ':') |
                           ((bytes | 0x20) - '{' < 3);
                  }));
}

/// The size of the array that `text` starts with. 0 if it is not closed, has a control character,
/// or does not start with an element, which simdjson assumes when it skips one.
inline std::size_t measure_json_array(std::string_view text) {
  std::string_view const first = without_leading_json_space(text.substr(1));
  bool has_escape = false;
  std::size_t const string_size =
      first.starts_with('"') ? measure_json_string(first, has_escape) : 0;
  if (first.starts_with('}') || first.starts_with(',') ||
      without_leading_json_space(first.substr(string_size)).starts_with(':'))
    return 0;
  std::size_t const size = find_json_delimiter<false>(text.substr(1)) + 2;
  return size > text.size() ||
                 any_byte(text.substr(0, size), [](byte_vector bytes) { return bytes < 0x20; })
             ? 0
             : size;
}

}  // namespace sluice::detail
