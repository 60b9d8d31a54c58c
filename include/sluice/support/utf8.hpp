#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <sluice/support/instruction_sets.hpp>

namespace sluice::detail {

inline constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

constexpr bool is_continuation_byte(char byte) { return (byte & 0xC0) == 0x80; }

/// The offset of the code point that holds the byte at `offset`, which may be `text.size()`.
constexpr std::size_t find_code_point_start(std::string_view text, std::size_t offset) {
  while (offset > 0 && offset < text.size() && is_continuation_byte(text[offset])) --offset;
  return offset;
}

/// The size of the first `count` code points, or of all.
constexpr std::size_t skip_code_points(std::string_view text, std::uint64_t count) {
  std::size_t size = 0;
  for (; count > 0 && size < text.size(); --count) {
    ++size;
    while (size < text.size() && is_continuation_byte(text[size])) ++size;
  }
  return size;
}

struct utf8_sequence {
  std::size_t size;
  bool is_valid;
};

/// The character that `text` starts with or, if there is none, the longest prefix of one, and at
/// least a byte. That is the "maximal subpart" of section 3.9 of the Unicode standard.
constexpr utf8_sequence match_utf8_sequence(std::string_view text) {
  auto const lead = static_cast<unsigned char>(text[0]);
  if (lead < 0xC2 || lead > 0xF4) return {1, lead < 0x80};
  std::size_t const full_size = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  // The second byte rules out overlong forms, surrogates and code points past U+10FFFF.
  unsigned min_byte = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  unsigned max_byte = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  std::size_t size = 1;
  for (; size < std::min(full_size, text.size()); ++size, min_byte = 0x80, max_byte = 0xBF) {
    unsigned const byte = static_cast<unsigned char>(text[size]);
    if (byte < min_byte || byte > max_byte) break;
  }
  return {size, size == full_size};
}

/// Finds where padded text stops being UTF-8: at a byte of the first bad sequence or just after it.
/// Gives `npos` for good text. The rules are those of table 3-7 of the Unicode standard.
struct find_bad_utf8 {
  std::string_view text;
  bool rejects_nul = false;

  template <class Bytes>
  [[nodiscard, gnu::always_inline]] std::size_t run() const {
    constexpr auto byte = [](int value) { return static_cast<std::int8_t>(value); };
    std::uint64_t owed = 0;  // Continuations that the last 64 bytes expect of these.
    for (std::size_t at = 0; at <= text.size(); at += 64) {
      char const* const bytes = text.data() + at;
      std::uint64_t const high = Bytes::below(bytes, 0) & get_low_bits(text.size() - at);
      std::uint64_t const continuations = high & Bytes::below(bytes, byte(0xC0));
      std::uint64_t const two = high & ~continuations;  // Leads of two bytes or more, and so on.
      std::uint64_t const three = high & ~Bytes::below(bytes, byte(0xE0));
      std::uint64_t const four = high & ~Bytes::below(bytes, byte(0xF0));

      std::uint64_t bad = (owed | two << 1 | three << 2 | four << 3) ^ continuations;
      owed = two >> 63 | three >> 62 | four >> 61;
      bad |= two & Bytes::below(bytes, byte(0xC2));
      if (rejects_nul) bad |= Bytes::equal(bytes, 0) & get_low_bits(text.size() - at);
      if (three != 0) {  // Overlong forms, surrogates, and code points past U+10FFFF.
        std::uint64_t const next_under_a0 = Bytes::below(bytes + 1, byte(0xA0));
        std::uint64_t const next_under_90 = Bytes::below(bytes + 1, byte(0x90));
        bad |= three &
               ((Bytes::equal(bytes, '\xE0') & next_under_a0) |
                (Bytes::equal(bytes, '\xED') & ~next_under_a0) |
                (Bytes::equal(bytes, '\xF0') & next_under_90) |
                (Bytes::equal(bytes, '\xF4') & ~next_under_90) | ~Bytes::below(bytes, byte(0xF5)));
      }
      if (bad != 0) return at + static_cast<std::size_t>(std::countr_zero(bad));
    }
    return std::string_view::npos;
  }
};

}  // namespace sluice::detail
