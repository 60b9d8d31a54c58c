#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include <sluice/operation/aggregate/total.hpp>
#include <sluice/operation/window/ordered_window.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>

namespace sluice {

/// `every<MovingAverage<"x">>(7)`: the mean of the field over a row and those just before it, as
/// `moving_average`. The window is shorter at the start of a group, and skips nulls.
template <literal Field>
struct MovingAverage {
  using arguments = fields<Field>;
  static constexpr bool takes_nulls = true;
  static constexpr std::string_view constructor_advice =
      "Its window is a number of rows. For a span of time, write every<Rolling<Average<\"x\">, "
      "\"time\">>(5min).";

  explicit MovingAverage(std::size_t rows) : width(rows) {
    if (rows == 0) detail::fail("a moving average needs a window of at least one row");
  }
  std::size_t width;

  [[nodiscard]] auto get_state() const { return std::tie(width); }

  template <class T>
    requires detail::summable<detail::plain_t<T>>
  struct typed : detail::ordered_window {
    using results =
        schema<field<"moving_average", detail::nullable_t<double, detail::is_nullable<T>>>>;
    explicit typed(MovingAverage const& settings) : width(settings.width) {}

    /// A window is the end of one block of `width` rows and the start of the next. Adding those two
    /// sums takes constant time and subtracts nothing, so a huge or infinite value leaves no trace
    /// behind it.
    void operate(auto group, auto emit) {
      partial_sum head;
      tails.assign(std::min<std::size_t>(width, group.size()) + 1, {});
      std::size_t index = 0;
      for (auto at = group.begin(); at != group.end(); ++at) {
        head.add((*at).template get<0>());
        partial_sum window = tails[++index];
        window.sum.merge(head.sum);
        window.count += head.count;
        double const mean = window.sum.divided_by(static_cast<double>(window.count));
        if constexpr (detail::is_nullable<T>) {
          emit(*at, window.count == 0 ? std::nullopt : std::optional(mean));
        } else {
          emit(*at, mean);
        }
        if (index < width) continue;
        for (auto back = at + 1; index > 0; --index) {
          tails[index - 1] = tails[index];
          tails[index - 1].add((*--back).template get<0>());
        }
        head = {};
      }
    }

    struct partial_sum {
      detail::total<detail::plain_t<T>> sum;
      std::size_t count = 0;

      void add(T const& value) {
        if (detail::is_null(value)) return;
        sum.add(detail::plain(value));
        ++count;
      }
    };

    std::size_t width;
    std::vector<partial_sum> tails;
  };
};

}  // namespace sluice
