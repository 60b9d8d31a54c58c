#pragma once

#include <sluice/support/linkage.hpp>
#include <sluice/value/number/wide_integer.hpp>

namespace sluice::detail {

SLUICE_INLINE void wide_integer::add_product(wide_integer& a, wide_integer& b, int sign) {
  a.propagate_carries();
  b.propagate_carries();
  for (std::size_t i = a.begin_; i < a.end_; ++i) {
    for (std::size_t j = b.begin_; j < b.end_; ++j) add(i + j, sign * a.digits_[i] * b.digits_[j]);
  }
}

SLUICE_INLINE void wide_integer::propagate_carries() {
  for (std::size_t i = begin_; i < end_; ++i) {
    int128 const carry = digits_[i] >> digit_bits;
    if (i + 1 == end_ && (carry == 0 || carry == -1)) return;
    digits_[i] &= digit_mask;
    add(i + 1, carry);
  }
}

}  // namespace sluice::detail
