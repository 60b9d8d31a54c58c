#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <optional>
#include <utility>

#include <sluice/operation/aggregate/total.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/value/number/binned_sum.hpp>
#include <sluice/value/number/decimal.hpp>

// Variance and correlation, from sums of exact values and exact products. The subtraction at the
// end is exact too, so no mean is too large for its spread, and no square overflows or underflows.
namespace sluice {

namespace detail {

using value_sum = binned_sum<4>;
using product_sum = binned_sum<6>;

/// What one unit of `to_statistic_value` is divided by.
template <class T>
inline constexpr long double statistic_scale = 1;
template <int Scale, int Bits>
inline constexpr long double statistic_scale<decimal<Scale, Bits>> = decimal<Scale>::units_per_one;

/// `value` as a scaled integer. An infinity or a NaN is recorded in `values`, and counts as 0.
template <class T>
[[gnu::always_inline]] inline auto to_statistic_value(T value, [[maybe_unused]] value_sum& values) {
  if constexpr (is_decimal<T>) {
    return to_scaled_integer(decimal<T::scale>(value).units());
  } else if constexpr (std::floating_point<T>) {
    if (!std::isfinite(value)) [[unlikely]] {
      values.add_non_finite(std::exchange(value, T{0}));
    }
    return to_scaled_integer(double{value});
  } else {
    return to_scaled_integer(value);
  }
}

/// `count` × Σxy - Σx × Σy, which is the covariance of the population times `count` squared.
long double compute_co_moment(product_sum const& products, value_sum const& xs, value_sum const& ys,
                              std::int64_t count);

struct moments {
  value_sum values;
  product_sum squares;

  /// Returns `value` as a scaled integer.
  [[gnu::always_inline]] auto add(auto value) {
    auto const exact = to_statistic_value(value, values);
    values.add(exact);
    squares.add(exact * exact);
    return exact;
  }
  void merge(moments const& other) {
    values.merge(other.values);
    squares.merge(other.squares);
  }
  [[nodiscard]] long double get_co_moment(std::int64_t count) const {
    return compute_co_moment(squares, values, values, count);
  }
};

template <literal Field, literal Result, bool OfSample, bool TakesRoot>
struct dispersion {
  using arguments = fields<Field>;

  template <summable T>
  struct typed {
    using results = schema<field<Result, std::optional<double>>>;
    static constexpr bool context_is_bytes = true;
    struct context {
      moments sums;
      std::int64_t count = 0;
    };

    static context start() { return {}; }
    [[gnu::always_inline]] static void aggregate(context& c, T value) {
      c.sums.add(value);
      ++c.count;
    }
    static void merge(context& c, context const& other) {
      c.sums.merge(other.sums);
      c.count += other.count;
    }
    static void complete(context const& c, auto emit) {
      std::int64_t const freedom = c.count - (OfSample ? 1 : 0);
      if (freedom <= 0) return emit(std::nullopt);
      long double const variance =
          c.sums.get_co_moment(c.count) /
          (static_cast<long double>(c.count) * static_cast<long double>(freedom) *
           statistic_scale<T> * statistic_scale<T>);
      emit(static_cast<double>(TakesRoot ? std::sqrt(variance) : variance));
    }
  };
};

}  // namespace detail

/// The sample variance, as `variance`. It is null for fewer than two values.
template <literal Field>
struct Variance : detail::dispersion<Field, "variance", true, false> {};

/// The sample standard deviation, as `deviation`.
template <literal Field>
struct StandardDeviation : detail::dispersion<Field, "deviation", true, true> {};

template <literal Field>
struct PopulationVariance : detail::dispersion<Field, "variance", false, false> {};

template <literal Field>
struct PopulationStandardDeviation : detail::dispersion<Field, "deviation", false, true> {};

/// Pearson's correlation, as `correlation`. It is null where either field does not vary.
template <literal FieldX, literal FieldY>
struct Correlation {
  using arguments = fields<FieldX, FieldY>;

  template <detail::summable X, detail::summable Y>
  struct typed {
    using results = schema<field<"correlation", std::optional<double>>>;
    static constexpr bool context_is_bytes = true;
    struct context {
      detail::moments xs;
      detail::moments ys;
      detail::product_sum products;
      std::int64_t count = 0;
    };

    static context start() { return {}; }
    static void aggregate(context& c, X x, Y y) {
      c.products.add(c.xs.add(x) * c.ys.add(y));
      ++c.count;
    }
    static void merge(context& c, context const& other) {
      c.xs.merge(other.xs);
      c.ys.merge(other.ys);
      c.products.merge(other.products);
      c.count += other.count;
    }
    static void complete(context const& c, auto emit) {
      long double const spreads =
          c.count < 2 ? 0 : c.xs.get_co_moment(c.count) * c.ys.get_co_moment(c.count);
      if (spreads == 0) return emit(std::nullopt);
      emit(static_cast<double>(
          detail::compute_co_moment(c.products, c.xs.values, c.ys.values, c.count) /
          std::sqrt(spreads)));
    }
  };
};

}  // namespace sluice
