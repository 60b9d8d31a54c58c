#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include <sluice/support/bytes.hpp>
#include <sluice/support/lanes.hpp>
#include <sluice/value/number/digits.hpp>

// Plain numbers, read in parallel in the lanes of a vector. There is no branch and no comparison,
// only arithmetic, so the same code serves any instruction set and a single lane.

namespace sluice::detail {

/// `Count` numbers of the form `[-]digits[.digits]`, each as ±`digits` / `divisor`.
template <std::size_t Count>
struct number_lanes {
  using words = typename vector_of<std::uint64_t, Count>::type;
  using reals = typename vector_of<double, Count>::type;

  /// Takes padded fields of up to `Words` words. Each moves to the end of the words, which drops
  /// the bytes after it.
  template <std::size_t Words>
  [[gnu::always_inline]] void load_fields(char const* const* starts, std::uint64_t const* sizes) {
    words size;
    std::memcpy(&size, sizes, sizeof size);
    words low;
    load_words(starts, 0, low);
    negative = (((low & 0xFF) ^ ('-' ^ '0')) - 1) >> 63;
    low &= ~((negative << 8) - negative);  // The sign becomes a leading zero.
    count_ = size - negative;
    invalid = ((count_ - 1) | (8 * Words - size)) >> 63;

    words const shift = (0 - 8 * size) & 63;
    if constexpr (Words == 1) {
      digits = low << shift;
    } else {
      words next;
      load_words(starts, 8, next);
      words const is_long = 0 - ((8 - size) >> 63);
      high_ = low << shift & is_long;
      digits = ((next << shift | low >> 1 >> (63 - shift)) & is_long) | (low << shift & ~is_long);
    }
  }

  /// Reads what it has taken. A point is an error unless it is `WithPoint`.
  template <std::size_t Words, bool WithPoint>
  [[gnu::always_inline]] void read() {
    words const first_digit = (words{} + 1) << ((0 - 8 * count_) & 63);
    words point{};
    divisor = words{};
    read_word<WithPoint>(digits, point, divisor);
    if constexpr (Words == 1) {
      invalid |= point & (first_digit | last_byte);
    } else {
      constexpr std::uint64_t eight = powers_of_ten[8];
      words high = high_;
      words high_point{};
      words high_power{};
      read_word<WithPoint>(high, high_point, high_power);
      words const starts_high = 0 - ((8 - count_) >> 63);
      words const has_point = 0 - ((0 - point) >> 63);
      invalid |= (high_point & (has_point | (first_digit & starts_high))) |
                 (point & (last_byte | (first_digit & ~starts_high)));
      digits += high * (eight - (has_point & (eight - eight / 10)));
      divisor += high_power * eight;
    }
    if constexpr (WithPoint) divisor += (divisor - 1) >> 63;
  }

  /// Converts numbers under 2^52, by making them the fraction of a double.
  [[gnu::always_inline]] static void to_reals(words const& whole, reals& real) {
    real = __builtin_bit_cast(reals, whole | two_to_52) - 0x1p52;
  }

  /// The inverse.
  [[gnu::always_inline]] static void to_words(reals const& real, words& whole) {
    whole = __builtin_bit_cast(words, real + 0x1p52) - two_to_52;
  }

  /// Converts each lane to a `T`, and stores them in a row.
  template <class T, class Lanes>
  [[gnu::always_inline]] static void store_as(Lanes const& lanes, void* to) {
    typename vector_of<T, Count>::type converted;
    if constexpr (Count == 1) {
      converted = static_cast<T>(lanes);
    } else {
      converted = __builtin_convertvector(lanes, decltype(converted));
    }
    std::memcpy(to, &converted, sizeof converted);
  }

  template <class T>
  [[gnu::always_inline]] void store_signed(words const& magnitude, void* to) const {
    store_as<T>((magnitude ^ (0 - negative)) + negative, to);
  }

  words digits;
  words divisor;
  words negative;  ///< 1 or 0.
  words invalid;   ///< Not 0 where the field is anything else.

 private:
  static constexpr std::uint64_t two_to_52 = std::uint64_t{1023 + 52} << 52;
  static constexpr std::uint64_t last_byte = std::uint64_t{1} << 56;

  [[gnu::always_inline]] static void load_words(char const* const* starts, std::size_t offset,
                                                words& text) {
    gather_words(starts, offset, text);
    text ^= repeated('0');
  }

  /// Turns a word of digits into its value, and sets `point` to a 1 in the byte of any point. Read
  /// as a digit, that 1 is the `power` of ten to divide by.
  template <bool WithPoint>
  [[gnu::always_inline]] void read_word(words& word, words& point, words& power) {
    if constexpr (WithPoint) {
      mark_non_digits(word, point);
      point >>= 7;
      words const byte = (point << 8) - point;
      words const before = (point - 1) & (((point - 1) >> 63) - 1);
      invalid |= (point & before) | ((word ^ repeated('.' ^ '0')) & byte);
      word = (word & ~(before | byte)) | (word & before) << 8;
      power = point;
      combine_digits(power);
    } else {
      mark_non_digits(word, invalid);
    }
    combine_digits(word);
  }

  words high_;
  words count_;  ///< Of the bytes after the sign.
};

/// One field of a type that has `from_lanes`.
template <class Traits, class T>
[[gnu::always_inline]] inline bool read_in_one_lane(std::string_view raw_field, T& value) {
  char const* const start = raw_field.data();
  std::uint64_t const size = raw_field.size();
  number_lanes<1> number{};
  if (size <= 8) {
    number.load_fields<1>(&start, &size);
    number.read<1, true>();
  } else {
    number.load_fields<2>(&start, &size);
    number.read<2, true>();
  }
  Traits::from_lanes(number, &value);
  return number.invalid == 0;
}

}  // namespace sluice::detail
