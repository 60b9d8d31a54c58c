#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <memory>
#include <vector>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <sluice/operation/aggregate/approximate_quantile.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void quantile_sketch::add_buckets(quantile_sketch const& other) {
  for (bucket const& each : other.slots_) {
    if (each.count != 0)
      add_bucket(each.prefix >> (dropped_bits_ - other.dropped_bits_), each.count);
  }
}

inline std::vector<quantile_sketch::bucket> quantile_sketch::list_buckets() const {
  std::vector<bucket> buckets;
  std::ranges::copy_if(slots_, std::back_inserter(buckets),
                       [](bucket const& each) { return each.count != 0; });
  boost::sort::pdqsort_branchless(
      buckets.begin(), buckets.end(),
      [](bucket const& a, bucket const& b) { return a.prefix < b.prefix; });
  return buckets;
}

/// Two neighbours merge once the highest bit in which they differ is dropped.
SLUICE_INLINE std::uint64_t quantile_sketch::find_min_dropped_bits() const {
  std::uint64_t bit_count = dropped_bits_ + 1;
  if (dropped_bits_ == 0) {
    std::vector<bucket> const buckets = list_buckets();
    bit_count = 64;
    for (std::size_t i = 1; i < buckets.size(); ++i)
      bit_count = std::min(
          bit_count,
          static_cast<std::uint64_t>(std::bit_width(buckets[i - 1].prefix ^ buckets[i].prefix)));
  }
  // While buckets are narrow, only even counts are used, which halves the passes.
  constexpr std::uint64_t max_even_count = 44;
  return bit_count < max_even_count ? bit_count + bit_count % 2 : bit_count;
}

SLUICE_INLINE void quantile_sketch::drop_bits(std::uint64_t bit_count) {
  auto const finer = std::make_unique<quantile_sketch const>(*this);
  slots_ = {};
  bucket_count_ = 0;
  dropped_bits_ = bit_count;
  add_buckets(*finer);
}

SLUICE_INLINE void quantile_sketch::merge(quantile_sketch const& other) {
  inverted_min_key_ = std::max(inverted_min_key_, other.inverted_min_key_);
  max_key_ = std::max(max_key_, other.max_key_);
  if (other.dropped_bits_ > dropped_bits_) drop_bits(other.dropped_bits_);
  add_buckets(other);
}

SLUICE_INLINE double quantile_sketch::estimate(double fraction) const {
  std::vector<bucket> const sorted = list_buckets();
  std::uint64_t total_count = 0;
  for (bucket const& each : sorted) total_count += each.count;
  // The values of a bucket count as evenly spread over it.
  auto const get_value = [&](std::uint64_t rank) {
    std::uint64_t const min_key = ~inverted_min_key_;
    if (rank == 0 || rank + 1 == total_count)
      return value_traits<double>::from_key(rank == 0 ? min_key : max_key_);
    auto position = sorted.begin();
    for (; rank >= position->count; ++position) rank -= position->count;
    std::uint64_t const first_key = position->prefix << dropped_bits_;
    auto const offset = static_cast<std::uint64_t>((uint128{2 * rank + 1} << dropped_bits_) /
                                                   (2 * position->count));
    // The bucket of an infinity has no other number.
    constexpr double infinity = std::numeric_limits<double>::infinity();
    std::uint64_t const key = std::clamp(first_key + offset, min_key, max_key_);
    double const value = value_traits<double>::from_key(key);
    bool const is_nan_bucket = position->prefix == UINT64_MAX >> dropped_bits_;
    return std::isnan(value) && !is_nan_bucket ? std::copysign(infinity, value) : value;
  };
  return interpolate_quantile(fraction, total_count, get_value);
}

}  // namespace sluice::detail
