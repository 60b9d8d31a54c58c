#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include <sluice/schema/schema.hpp>
#include <sluice/support/hash.hpp>
#include <sluice/value/key.hpp>

namespace sluice {

namespace detail {

/// A HyperLogLog sketch. A register holds the greatest rank of the hashes that select it, so no
/// order of adding or merging changes it.
class cardinality_sketch {
 public:
  [[gnu::always_inline]] void add(std::uint64_t hash) {
    std::uint8_t& rank = ranks_[hash >> rank_bits];
    rank =
        std::max(rank, static_cast<std::uint8_t>(std::countr_zero(hash | 1ULL << rank_bits) + 1));
  }

  void merge(cardinality_sketch const& other);
  [[nodiscard]] std::int64_t estimate() const;

 private:
  static constexpr int index_bits = 14;
  static constexpr int rank_bits = 64 - index_bits;

  std::array<std::uint8_t, 1 << index_bits> ranks_{};
};

}  // namespace detail

/// An estimate of `CountDistinct`, as `distinct`, from 16 KiB for each group. Its standard error is
/// 0.8%, and the same values always give the same estimate.
template <literal First, literal... Rest>
struct ApproximateCountDistinct {
  using arguments = fields<First, Rest...>;

  template <ordered_value... Ts>
  struct typed {
    using results = schema<field<"distinct", std::int64_t>>;
    using context = detail::cardinality_sketch;
    static constexpr bool context_is_bytes = true;
    static constexpr bool keeps_no_text = true;

    static context start() { return {}; }
    [[gnu::always_inline]] void aggregate(context& sketch, Ts const&... values) {
      if constexpr (detail::fits_one_word<Ts...>) {
        sketch.add(detail::scramble(detail::pack_word(values...) + detail::golden_ratio));
      } else {
        sketch.add(detail::hash_bytes(detail::encode_values(scratch, values...), 0));
      }
    }
    static void merge(context& sketch, context const& other) { sketch.merge(other); }
    static void complete(context const& sketch, auto emit) { emit(sketch.estimate()); }

    detail::scratch_text scratch;
  };
};

}  // namespace sluice
