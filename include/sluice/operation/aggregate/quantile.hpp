#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <sluice/execution/spill_vector.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operation/aggregate/total.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

namespace detail {

/// The values that would stand at `rank` and after it if all `parts` were sorted together. It keeps
/// the side of a pivot that holds the rank, with no branch on the values and in sequential passes,
/// which suit a spilled vector too. It narrows `parts`, and works on large ones in parallel.
std::pair<std::uint64_t, std::uint64_t> select_rank(std::span<std::span<std::uint64_t>> parts,
                                                    std::size_t rank, unsigned max_threads);

/// The quantile of `count` values. It calls `get_value` with a rank, and then perhaps the next.
double interpolate_quantile(double fraction, std::size_t count, auto get_value) {
  double const position = fraction * static_cast<double>(count - 1);
  auto const rank = static_cast<std::size_t>(position);
  double const low = get_value(rank);
  double const weight = position - static_cast<double>(rank);
  double const high = weight == 0 ? low : get_value(rank + 1);
  return low == high                 ? low
         : std::isfinite(high - low) ? low + (high - low) * weight
                                     : low * (1 - weight) + high * weight;
}

/// The setting of a quantile: a template argument, or else a constructor's.
template <auto... Fraction>
struct quantile_fraction {
  static_assert(sizeof...(Fraction) <= 1 && ((Fraction >= 0 && Fraction <= 1) && ...),
                "sluice: a quantile takes one fraction from 0 to 1, as in Quantile<\"x\", 0.95>.");

  quantile_fraction()
    requires(sizeof...(Fraction) == 1)
      : fraction((Fraction + ...)) {}

  explicit quantile_fraction(double requested)
    requires(sizeof...(Fraction) == 0)
      : fraction(requested) {
    bool const is_fraction = requested >= 0 && requested <= 1;
    if (!is_fraction) fail("a quantile is a fraction from 0 to 1, but this one is {}", requested);
  }

  [[nodiscard]] auto get_state() const { return std::tie(fraction); }

  double fraction;
};

/// It has no `merge`, so it sees one group at a time, and all can share one vector.
template <literal Result, summable T>
class quantile_of {
 public:
  using results = schema<field<Result, double>>;
  static constexpr bool null_when_empty = true;
  static constexpr bool ignores_order = true;
  static constexpr bool can_absorb = true;
  struct context {};

  explicit quantile_of(auto const& settings)
    requires requires { settings.fraction; }
      : fraction_(settings.fraction) {}

  void prepare(worker_context& worker) {
    keys_ = spill_vector<std::uint64_t>(worker);
    max_threads_ = worker.run.options().threads;
  }

  context start() {
    keys_.clear();
    return {};
  }
  void aggregate(context& /*none*/, T value) {
    keys_.push_back(value_traits<ranked>::to_key(static_cast<ranked>(value)));
  }
  void absorb(quantile_of const& other) {
    parts_.emplace_back(other.keys_.begin(), other.keys_.end());
  }

  void complete(context /*none*/, auto emit) {
    parts_.emplace_back(keys_.begin(), keys_.end());
    std::size_t count = 0;
    for (auto const part : parts_) count += part.size();
    std::optional<std::uint64_t> next_key;
    emit(interpolate_quantile(fraction_, count, [&](std::size_t rank) {
      if (next_key) return value_at(*next_key);
      auto const [key, next] = select_rank(parts_, rank, max_threads_);
      next_key = next;
      return value_at(key);
    }));
    parts_.clear();
  }

 private:
  /// A type in the same order, whose key fits a word.
  using ranked = std::conditional_t<is_wide_decimal<T>, double, T>;

  static double value_at(std::uint64_t key) {
    return static_cast<double>(value_traits<ranked>::from_key(static_cast<key_type<ranked>>(key)));
  }

  double fraction_;
  unsigned max_threads_ = 1;
  spill_vector<std::uint64_t> keys_;
  std::vector<std::span<std::uint64_t>> parts_;
};

}  // namespace detail

/// `Quantile<"x", 0.95>`: the exact quantile, as the double `quantile`. Between two values it
/// interpolates, as SQL's percentile_cont does. `every<Quantile<"x">>(fraction)` takes a run-time
/// value.
template <literal Field, auto... Fraction>
struct Quantile : detail::quantile_fraction<Fraction...> {
  using arguments = fields<Field>;
  using detail::quantile_fraction<Fraction...>::quantile_fraction;

  template <detail::summable T>
  using typed = detail::quantile_of<"quantile", T>;
};

/// The middle value, or the mean of the middle two, as the double `median`.
template <literal Field>
struct Median : detail::quantile_fraction<0.5> {
  using arguments = fields<Field>;

  template <detail::summable T>
  using typed = detail::quantile_of<"median", T>;
};

}  // namespace sluice
