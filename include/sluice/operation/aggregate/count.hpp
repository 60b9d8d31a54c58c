#pragma once

#include <cstdint>
#include <limits>
#include <tuple>

#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>

namespace sluice {

/// The number of rows, as `count`.
struct Count {
  using arguments = fields<>;
  using results = schema<field<"count", std::int64_t>>;
  using context = std::int64_t;

  static context start() { return 0; }
  static void aggregate(context& count) { ++count; }
  static void merge(context& count, context other) { count += other; }
  static void complete(context count, auto emit) { emit(count); }
};

/// The number of rows in which a field is not null, as `count`.
template <literal Field>
struct CountValues : Count {
  using arguments = fields<Field>;
  static constexpr bool keeps_no_text = true;

  static void aggregate(context& count, auto const& /*value*/) { ++count; }
};

/// `every<AssertGroupSize>(1, 1)` fails the flow if a group has fewer or more rows than these. It
/// has no results, so chain it with other aggregators.
struct AssertGroupSize : Count {
  using results = schema<>;

  explicit AssertGroupSize(std::int64_t min_rows,
                           std::int64_t max_rows = std::numeric_limits<std::int64_t>::max())
      : min_rows_(min_rows), max_rows_(max_rows) {}

  [[nodiscard]] auto get_state() const { return std::tie(min_rows_, max_rows_); }

  void complete(context count, auto emit) const {
    if (count < min_rows_)
      detail::fail<assertion_error>("there are {} rows, and there must be at least {}", count,
                                    min_rows_);
    if (count > max_rows_)
      detail::fail<assertion_error>("there are {} rows, and there may be at most {}", count,
                                    max_rows_);
    emit();
  }

 private:
  std::int64_t min_rows_;
  std::int64_t max_rows_;
};

}  // namespace sluice
