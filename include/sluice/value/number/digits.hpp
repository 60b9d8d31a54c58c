#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <sluice/support/bytes.hpp>
#include <sluice/support/lanes.hpp>

// Decimal digits, eight at a time and without branches: the lengths and signs of real data defeat a
// branch predictor. All text here is padded.
namespace sluice::detail {

inline constexpr auto powers_of_ten = [] {
  std::array<std::uint64_t, 20> powers{1};
  for (std::size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

// A `Word` is a 64-bit word, or a vector of them. It goes by reference, since the way to pass a
// vector depends on the instruction set.

/// Each byte of a word of text, as a digit. Other characters give more than 9.
constexpr std::uint64_t as_digits(std::uint64_t text) { return text ^ repeated('0'); }

/// Sets the top bit of `marks` for each byte that is more than 9. Bytes after a byte that is not
/// ASCII may be marked wrongly.
template <class Word>
[[gnu::always_inline]] constexpr void mark_non_digits(Word const& digits, Word& marks) {
  marks |= ((digits + repeated(0x76)) | digits) & repeated(0x80);
}

/// Turns eight digits into the number that they spell, by combining neighbours in three rounds.
template <class Word>
[[gnu::always_inline]] constexpr void combine_digits(Word& digits) {
  if constexpr (sizeof(Word) == 8) {
    digits = (digits * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FF;
    digits = (digits * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFF;
    digits = digits * (10000ULL << 32 | 1) >> 32;
  } else {
    using pairs = typename vector_of<std::uint16_t, sizeof(Word) / 2>::type;
    using fours = typename vector_of<std::uint32_t, sizeof(Word) / 4>::type;
    digits = __builtin_bit_cast(Word, __builtin_bit_cast(pairs, digits) * (10 << 8 | 1) >> 8);
    digits = __builtin_bit_cast(Word, __builtin_bit_cast(fours, digits) * (100 << 16 | 1) >> 16);
    Word const last_four = digits >> 32;
    multiply_small(digits, 10000);
    digits += last_four;
  }
}

/// The eight digits of a number under 10^8, by halving in three rounds.
[[gnu::always_inline]] constexpr std::uint64_t digits_of_value(std::uint64_t value) {
  std::uint64_t const fours = value / 10000 | (value % 10000) << 32;
  std::uint64_t const hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
  std::uint64_t const twos = hundreds | (fours - 100 * hundreds) << 16;
  std::uint64_t const tens = (twos * 103 >> 10) & 0x000F000F000F000F;
  return tens | (twos - 10 * tens) << 8;
}

/// Reads 1 to 19 digits, and declines anything else.
[[gnu::always_inline]] inline bool read_digits(char const* text, std::size_t count,
                                               std::uint64_t& value) {
  if (count - 1 >= 19) return false;
  std::uint64_t non_digit_marks = 0;
  auto const read = [&non_digit_marks](char const* from, std::size_t some) {
    std::uint64_t digits = as_digits(load(from)) << (64 - 8 * some);
    mark_non_digits(digits, non_digit_marks);
    combine_digits(digits);
    return digits;
  };
  std::size_t const head = (count - 1) % 8 + 1;
  value = read(text, head);
  for (std::size_t at = head; at < count; at += 8)
    value = value * powers_of_ten[8] + read(text + at, 8);
  return non_digit_marks == 0;
}

/// `magnitude` with a sign, in two's complement.
constexpr std::uint64_t with_sign(std::uint64_t magnitude, bool negative) {
  std::uint64_t const ones = 0 - static_cast<std::uint64_t>(negative);
  return (magnitude ^ ones) - ones;
}

/// Writes exactly `count` digits, from 1 to 8, of a number that has no more. Returns their end.
[[gnu::always_inline]] inline char* write_digits(char* to, std::uint64_t value, std::size_t count) {
  store(to, (digits_of_value(value) | repeated('0')) >> (64 - 8 * count));
  return to + count;
}

/// Writes a number of up to 20 digits without leading zeros. Returns their end.
[[gnu::always_inline]] inline char* write_number(char* to, std::uint64_t value) {
  auto const write_head = [](char* at, std::uint64_t head) __attribute__((always_inline)) {
    std::uint64_t const digits = digits_of_value(head);
    int const zeros = std::countr_zero(digits | std::uint64_t{1} << 56) / 8;
    store(at, (digits | repeated('0')) >> (8 * zeros));
    return at + (8 - zeros);
  };
  constexpr std::uint64_t eight = powers_of_ten[8];
  if (value < eight) return write_head(to, value);
  std::uint64_t const upper = value / eight;
  to = upper < eight ? write_head(to, upper)
                     : write_digits(write_head(to, upper / eight), upper % eight, 8);
  return write_digits(to, value % eight, 8);
}

}  // namespace sluice::detail
