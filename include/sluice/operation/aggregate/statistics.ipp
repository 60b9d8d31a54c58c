#pragma once

#include <limits>

#include <sluice/operation/aggregate/statistics.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/number/wide_integer.hpp>

namespace sluice::detail {

SLUICE_INLINE long double compute_co_moment(product_sum const& products, value_sum const& xs,
                                            value_sum const& ys, std::int64_t count) {
  if (xs.get_non_finite_sum() != 0 || ys.get_non_finite_sum() != 0)
    return std::numeric_limits<long double>::quiet_NaN();
  wide_integer wide_count;
  wide_count.add(0, count);
  wide_integer wide_products = products.to_wide_integer();
  wide_integer wide_xs = xs.to_wide_integer();
  wide_integer wide_ys = ys.to_wide_integer();
  wide_integer result;
  result.add_product(wide_count, wide_products, 1);
  result.add_product(wide_xs, wide_ys, -1);
  return result.to_float<long double>(-2 * exponent_bias);
}

}  // namespace sluice::detail
