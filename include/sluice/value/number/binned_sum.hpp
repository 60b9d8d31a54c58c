#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/number/digits.hpp>
#include <sluice/value/number/wide_integer.hpp>

namespace sluice::detail {

/// It keeps every position above the first bin, and puts all doubles from 2^-20 to 2^34 into the
/// same two bins.
inline constexpr int exponent_bias = 1152;

/// An exact number: ±`magnitude` × 2^(`position` - `exponent_bias`). A product has twice the bias.
template <int Bits>
struct scaled_integer {
  std::conditional_t<Bits <= 64, std::uint64_t, uint128> magnitude;
  unsigned position;
  bool is_negative;

  template <int OtherBits>
  [[gnu::always_inline]] scaled_integer<Bits + OtherBits> operator*(
      scaled_integer<OtherBits> other) const {
    using product = decltype(scaled_integer<Bits + OtherBits>::magnitude);
    return {product{magnitude} * other.magnitude, position + other.position,
            is_negative != other.is_negative};
  }
};

/// `value` must be finite.
[[gnu::always_inline]] inline scaled_integer<53> to_scaled_integer(double value) {
  constexpr std::uint64_t implicit_bit = std::uint64_t{1} << 52;
  auto const bits = std::bit_cast<std::uint64_t>(value);
  auto const exponent = static_cast<unsigned>(bits << 1 >> 53);
  return {(bits & (implicit_bit - 1)) | (exponent != 0 ? implicit_bit : 0),
          std::max(exponent, 1U) + (exponent_bias - 1075), bits >> 63 != 0};
}

template <std::integral T>
[[gnu::always_inline]] inline scaled_integer<8 * sizeof(T)> to_scaled_integer(T value) {
  bool const is_negative = std::cmp_less(value, 0);
  return {with_sign(static_cast<std::uint64_t>(+value), is_negative), exponent_bias, is_negative};
}

/// A sum that does not depend on the order of additions and merges.
///
/// Each addend is split into 54-bit digits at fixed powers of two, and each power has a *bin*: the
/// exact total of its digits, with no carry into other bins. The sum keeps the `BinCount` highest
/// bins that any addend has reached. Such a bin was never evicted, in any order of addends.
template <std::size_t BinCount>
  requires(BinCount < 7)
class binned_sum {
 public:
  template <int Bits>
  [[gnu::always_inline]] void add(scaled_integer<Bits> value) {
    constexpr std::size_t digit_count = get_digit_count(Bits);
    static_assert(digit_count <= BinCount);
    // Most addends are in the highest bins, whose addresses depend on no load.
    constexpr std::size_t slot = BinCount - digit_count;
    if (has_bins_at(slot, value)) [[likely]] {
      add_to_slots(slot, value);
    } else {
      add_to_other_bins(value);
    }
  }

  /// A NaN counts as both infinities.
  void add_non_finite(double value) {
    if (!(value < 0)) ids_[flags_index] |= has_infinity;
    if (!(value > 0)) ids_[flags_index] |= has_negative_infinity;
  }

  void merge(binned_sum const& other) {
    ids_[flags_index] |= other.ids_[flags_index];
    for (std::size_t slot = BinCount; slot-- > 0;) {
      if (other.ids_[slot] != 0)
        add_to_bin(other.ids_[slot], other.totals_[slot], other.carries_[slot]);
    }
  }

  /// The sum of the infinities and NaNs, which is 0 if there are none.
  [[nodiscard]] double get_non_finite_sum() const {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr std::array sums{0.0, infinity, -infinity, std::numeric_limits<double>::quiet_NaN()};
    return sums[ids_[flags_index]];
  }

  /// The sum of the bins, in units of position 0.
  [[nodiscard]] wide_integer to_wide_integer() const {
    wide_integer sum;
    for (std::size_t slot = 0; slot < BinCount; ++slot) {
      if (ids_[slot] != 0) sum.add(ids_[slot], carries_[slot] * (int128{1} << 64) + totals_[slot]);
    }
    return sum;
  }

 private:
  static constexpr unsigned digit_bits = wide_integer::digit_bits;
  static constexpr std::size_t flags_index = 7;
  static constexpr std::uint8_t has_infinity = 1;
  static constexpr std::uint8_t has_negative_infinity = 2;

  static constexpr std::size_t get_digit_count(unsigned bits) {
    return (bits + 2 * digit_bits - 2) / digit_bits;
  }

  /// Whether the slots from `slot` on hold the bins of all digits of `value`.
  template <int Bits>
  [[nodiscard, gnu::always_inline]] bool has_bins_at(std::size_t slot,
                                                     scaled_integer<Bits> value) const {
    constexpr std::uint64_t mask = (std::uint64_t{1} << 8 * get_digit_count(Bits)) - 1;
    std::uint64_t const expected =
        value.position / digit_bits * (repeated(1) & mask) + (0x03020100 & mask);
    return (std::bit_cast<std::uint64_t>(ids_) >> 8 * slot & mask) == expected;
  }

  template <int Bits>
  [[gnu::always_inline]] void add_to_slots(std::size_t slot, scaled_integer<Bits> value) {
    for_each_digit<get_digit_count(Bits)>(
        value, [&](std::size_t index, std::int64_t digit)
                   __attribute__((always_inline)) { add_to_slot(slot + index, digit); });
  }

  /// Calls `visit(index, digit)` for the signed digits of `value`, from the lowest.
  template <std::size_t DigitCount>
  [[gnu::always_inline]] static void for_each_digit(auto value, auto visit) {
    unsigned const shift = value.position % digit_bits;
    auto const get_digit = [&](auto bits) __attribute__((always_inline)) {
      return static_cast<std::int64_t>(with_sign(
          static_cast<std::uint64_t>(bits) & wide_integer::digit_mask, value.is_negative));
    };
    visit(0, get_digit(static_cast<std::uint64_t>(value.magnitude) << shift));
    auto higher = value.magnitude >> (digit_bits - shift);
#pragma GCC unroll 3
    for (std::size_t index = 1; index < DigitCount; ++index, higher >>= digit_bits)
      visit(index, get_digit(higher));
  }

  [[gnu::always_inline]] void add_to_slot(std::size_t slot, std::int64_t digit) {
    std::int64_t total = 0;
    if (__builtin_add_overflow(totals_[slot], digit, &total)) [[unlikely]] {
      add_carry(slot, digit > 0 ? 1 : -1);
    }
    totals_[slot] = total;
  }

  [[gnu::noinline]] void add_carry(std::size_t slot, std::int32_t carry) {
    if (__builtin_add_overflow(carries_[slot], carry, &carries_[slot]))
      fail("a floating-point sum has more than 2^41 values");
  }

  template <int Bits>
  [[gnu::noinline]] void add_to_other_bins(scaled_integer<Bits> value) {
    constexpr std::size_t digit_count = get_digit_count(Bits);
    if (value.magnitude == 0) return;
    auto const first_id = static_cast<std::uint8_t>(value.position / digit_bits);
    if (ids_[BinCount - 1] == 0) {
      for_each_digit<digit_count>(value, [&](std::size_t index, std::int64_t digit) {
        ids_[BinCount - digit_count + index] = static_cast<std::uint8_t>(first_id + index);
        totals_[BinCount - digit_count + index] = digit;
      });
      return;
    }
    auto const slot = static_cast<std::size_t>(
        std::countr_zero(match_bytes(std::bit_cast<std::uint64_t>(ids_), first_id) | 1ULL << 63) /
        8);
    if (has_bins_at(slot, value)) return add_to_slots(slot, value);
    for_each_digit<digit_count>(value, [&](std::size_t index, std::int64_t digit) {
      add_to_bin(static_cast<std::uint8_t>(first_id + index), digit, 0);
    });
  }

  /// Inserts the bin if it is new, and evicts the lowest.
  void add_to_bin(std::uint8_t id, std::int64_t total, std::int32_t carry) {
    std::size_t slot = BinCount - 1;
    for (; ids_[slot] > id; --slot) {
      if (slot == 0) return;
    }
    if (ids_[slot] != id) {
      for (std::size_t i = 0; i < slot; ++i) {
        ids_[i] = ids_[i + 1];
        totals_[i] = totals_[i + 1];
        carries_[i] = carries_[i + 1];
      }
      ids_[slot] = id;
      totals_[slot] = carries_[slot] = 0;
    }
    add_to_slot(slot, total);
    if (carry != 0) add_carry(slot, carry);
  }

  /// A bin's value is its total plus its carry times 2^64. Carries are seldom used, and come first.
  std::array<std::int32_t, BinCount> carries_{};
  std::array<std::int64_t, BinCount> totals_{};
  /// Each slot's power of 2^54, ascending, or 0 for an empty slot. The last byte holds the flags.
  std::array<std::uint8_t, 8> ids_{};
};

}  // namespace sluice::detail
