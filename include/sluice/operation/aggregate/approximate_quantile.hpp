#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <sluice/operation/aggregate/quantile.hpp>
#include <sluice/support/hash.hpp>
#include <sluice/value/number/floating.hpp>

namespace sluice {

namespace detail {

/// A histogram of the leading bits of doubles' keys. It keeps as many bits as leave it at most
/// `max_buckets` buckets, which depends only on the set of values, and not on their order.
class quantile_sketch {
 public:
  [[gnu::always_inline]] void add(double value) {
    std::uint64_t const key = value_traits<double>::to_key(value);
    inverted_min_key_ = std::max(inverted_min_key_, ~key);
    max_key_ = std::max(max_key_, key);
    add_bucket(key >> dropped_bits_, 1);
  }

  void merge(quantile_sketch const& other);
  [[nodiscard]] double estimate(double fraction) const;

 private:
  static constexpr int slot_bits = 11;
  static constexpr std::size_t max_buckets = 1024;

  struct bucket {
    std::uint64_t prefix;
    std::uint64_t count;  ///< 0 in a free slot.
  };

  [[gnu::always_inline]] void add_bucket(std::uint64_t prefix, std::uint64_t count) {
    std::size_t slot = prefix * golden_ratio >> (64 - slot_bits);
    while (slots_[slot].prefix != prefix && slots_[slot].count != 0)
      slot = (slot + 1) % slots_.size();
    slots_[slot].prefix = prefix;
    bool const is_new = slots_[slot].count == 0;
    slots_[slot].count += count;
    if (is_new && ++bucket_count_ > max_buckets) [[unlikely]] {
      drop_bits(find_min_dropped_bits());
    }
  }

  [[nodiscard]] std::vector<bucket> list_buckets() const;  ///< In order.
  [[nodiscard]] std::uint64_t find_min_dropped_bits() const;

  /// Drops at least `bit_count` bits in all.
  void drop_bits(std::uint64_t bit_count);
  void add_buckets(quantile_sketch const& other);

  std::array<bucket, 1 << slot_bits> slots_{};
  std::uint64_t bucket_count_ = 0;
  std::uint64_t dropped_bits_ = 0;
  std::uint64_t inverted_min_key_ = 0;
  std::uint64_t max_key_ = 0;
};

}  // namespace detail

/// An estimate of `Quantile`, as `quantile`, from 32 KiB for each group. It is exact for up to
/// 1,024 distinct values, and the same values always give the same estimate.
template <literal Field, auto... Fraction>
struct ApproximateQuantile : detail::quantile_fraction<Fraction...> {
  using arguments = fields<Field>;
  using detail::quantile_fraction<Fraction...>::quantile_fraction;

  template <detail::summable T>
  struct typed {
    using results = schema<field<"quantile", double>>;
    using context = detail::quantile_sketch;
    static constexpr bool null_when_empty = true;
    static constexpr bool context_is_bytes = true;

    explicit typed(ApproximateQuantile const& settings) : fraction(settings.fraction) {}

    static context start() { return {}; }
    [[gnu::always_inline]] static void aggregate(context& sketch, T value) {
      sketch.add(static_cast<double>(value));
    }
    static void merge(context& sketch, context const& other) { sketch.merge(other); }
    void complete(context const& sketch, auto emit) const { emit(sketch.estimate(fraction)); }

    double fraction;
  };
};

}  // namespace sluice
