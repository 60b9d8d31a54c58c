#pragma once

#include <cmath>

#include <sluice/value/number/binned_sum.hpp>

namespace sluice {

/// A sum of doubles that is the same to the last bit in whatever order they are added and merged.
/// Each addend loses less than 2^-160 of the largest magnitude, and the total is rounded once.
class stable_sum {
 public:
  [[gnu::always_inline]] void add(double value) {
    if (std::isfinite(value)) [[likely]] {
      bins_.add(detail::to_scaled_integer(value));
    } else {
      bins_.add_non_finite(value);
    }
  }

  void merge(stable_sum const& other) { bins_.merge(other.bins_); }

  [[nodiscard]] double value() const { return get_scaled_value(0); }

  /// The sum over `count`, which is finite even where the sum itself is too large for a double.
  [[nodiscard]] double divided_by(double count) const {
    double const sum = value();
    return std::isinf(sum) ? get_scaled_value(-64) / count * 0x1p64 : sum / count;
  }

 private:
  /// The sum times 2^`exponent`.
  [[nodiscard]] double get_scaled_value(int exponent) const {
    if (double const non_finite = bins_.get_non_finite_sum(); non_finite != 0) return non_finite;
    return bins_.to_wide_integer().to_float<double>(exponent - detail::exponent_bias);
  }

  detail::binned_sum<4> bins_;
};

}  // namespace sluice
