#pragma once

#include <cstdint>

#include <sluice/support/bytes.hpp>

namespace sluice::detail {

/// Divides by a run-time constant with a multiplication.
struct reciprocal {
  constexpr explicit reciprocal(std::uint64_t value)
      : divisor(value), factor(value == 0 ? 0 : UINT64_MAX / value) {}

  /// The estimate from `factor` is at most one too low.
  [[nodiscard, gnu::always_inline]] constexpr std::uint64_t divide(std::uint64_t dividend) const {
    auto const estimate = static_cast<std::uint64_t>(uint128{dividend} * factor >> 64);
    return estimate + (dividend - estimate * divisor >= divisor);
  }

  [[nodiscard, gnu::always_inline]] constexpr std::uint64_t get_remainder(
      std::uint64_t dividend) const {
    return dividend - divide(dividend) * divisor;
  }

  std::uint64_t divisor;
  std::uint64_t factor;
};

}  // namespace sluice::detail
