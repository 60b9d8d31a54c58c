#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <sluice/support/arena.hpp>

namespace sluice::detail {

/// The code point of the escape after the backslash that `text` starts with, whose size is then in
/// `size`. 0 if it is to stay as it is.
inline char32_t decode_log_escape(std::string_view text, std::size_t& size) {
  size = 2;
  if (text.size() < size) return 0;
  if (std::size_t const index = std::string_view(R"("\nrt)").find(text[1]);
      index != std::string_view::npos)
    return U"\"\\\n\r\t"[index];
  if (text[1] != 'x' && text[1] != 'u') return 0;
  std::size_t const end = text[1] == 'x' ? 4 : 6;
  std::uint32_t code = 0;
  if (text.size() < end ||
      std::from_chars(text.data() + 2, text.data() + end, code, 16).ptr != text.data() + end)
    return 0;
  size = end;
  // A lone byte of a longer character, or a surrogate, is not UTF-8.
  return (text[1] == 'x' ? code < 0x80 : code < 0xD800 || code > 0xDFFF) ? code : 0;
}

/// Decodes the escapes of a quote and a backslash and, if it `decodes_all`, those of other
/// characters.
[[gnu::noinline]] inline std::string_view unescape_log_text(std::string_view text, bool decodes_all,
                                                            arena& storage) {
  char* const start = storage.allocate(text.size());
  char* output = start;
  for (std::size_t size = 1; !text.empty(); text.remove_prefix(size)) {
    char32_t const code = text[0] == '\\' ? decode_log_escape(text, size) : 0;
    if (code == 0 || (!decodes_all && code != '"' && code != '\\')) {
      *output++ = text[0];
      size = 1;
      continue;
    }
    int const continuation_count = (code >= 0x80) + (code >= 0x800);
    *output++ = static_cast<char>(
        std::array{0U, 0xC0U, 0xE0U}[static_cast<std::size_t>(continuation_count)] |
        code >> 6 * continuation_count);
    for (int index = continuation_count; index-- > 0;)
      *output++ = static_cast<char>(0x80 | (code >> 6 * index & 0x3F));
  }
  return {start, output};
}

}  // namespace sluice::detail
