#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>

#include <sluice/support/bytes.hpp>

namespace sluice::detail {

/// An exact signed integer in base 2^54, wide enough for a sum of products of doubles. Only the
/// digits from `begin_` to `end_` are stored, so the usual few digits are cheap.
class wide_integer {
 public:
  static constexpr int digit_bits = 54;
  static constexpr std::uint64_t digit_mask = (std::uint64_t{1} << digit_bits) - 1;

  /// Adds `value` times the base to the power `index`.
  void add(std::size_t index, int128 value) {
    if (begin_ == end_) begin_ = end_ = index;
    while (begin_ > index) digits_[--begin_] = 0;
    while (end_ <= index) digits_[end_++] = 0;
    digits_[index] += value;
  }

  /// Adds `a` times `b` times `sign`, which is 1 or -1.
  void add_product(wide_integer& a, wide_integer& b, int sign);

  /// The value times 2^`exponent`, correctly rounded.
  template <std::floating_point Float>
  Float to_float(int exponent) {
    if (begin_ == end_) return 0;
    propagate_carries();
    bool const is_negative = digits_[end_ - 1] < 0;
    if (is_negative) {
      for (std::size_t i = begin_; i < end_; ++i) digits_[i] = -digits_[i];
      propagate_carries();
    }
    std::size_t index = end_;
    int128 leading = 0;
    while (index > begin_ && leading >> (127 - digit_bits) == 0)
      leading = leading << digit_bits | digits_[--index];
    // The remaining digits only break a tie in the rounding.
    for (std::size_t i = begin_; i < index; ++i) leading |= digits_[i] != 0 ? 1 : 0;
    return std::ldexp(static_cast<Float>(is_negative ? -leading : leading),
                      static_cast<int>(index) * digit_bits + exponent);
  }

 private:
  /// Leaves each digit in [0, 2^54), except that the highest has the sign.
  void propagate_carries();

  std::array<int128, 96> digits_;  // NOLINT(*-member-init): `add` clears those that it uses.
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

}  // namespace sluice::detail
