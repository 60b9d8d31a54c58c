#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>

#include <sluice/operation/aggregate/approximate_count_distinct.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void cardinality_sketch::merge(cardinality_sketch const& other) {
  for (std::size_t i = 0; i < ranks_.size(); ++i) ranks_[i] = std::max(ranks_[i], other.ranks_[i]);
}

/// The improved raw estimator of Otmar Ertl's "New cardinality estimation algorithms for
/// HyperLogLog sketches" (2017). Its term for saturated registers matters only near 2^64 values.
SLUICE_INLINE std::int64_t cardinality_sketch::estimate() const {
  std::array<double, rank_bits + 2> histogram{};
  for (std::uint8_t const rank : ranks_) ++histogram[rank];
  auto const size = static_cast<double>(ranks_.size());
  if (histogram[0] == size) return 0;
  double denominator = 0;
  for (std::size_t rank = rank_bits + 1; rank >= 1; --rank)
    denominator = (denominator + histogram[rank]) / 2;
  double power = histogram[0] / size;
  denominator += histogram[0];
  for (double weight = size; power > 0; weight *= 2) {
    power *= power;
    denominator += power * weight;
  }
  return std::llround(size * size / (2 * std::numbers::ln2) / denominator);
}

}  // namespace sluice::detail
