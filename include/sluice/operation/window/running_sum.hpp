#pragma once

#include <sluice/operation/aggregate/total.hpp>
#include <sluice/operation/window/ordered_window.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice {

/// The total of the field up to and including each row, as `running_sum`. Nulls add nothing.
template <literal Field>
struct RunningSum {
  using arguments = fields<Field>;

  template <detail::summable T>
  struct typed : detail::ordered_window {
    using results = schema<field<"running_sum", typename detail::total<T>::type>>;

    using slice_summary = detail::total<T>;

    static slice_summary summarize(auto group) {
      slice_summary sum;
      for (auto row : group) add_value(sum, row.template get<0>());
      return sum;
    }

    /// `sum` is that of the group's earlier slices.
    static void operate(auto group, auto emit, slice_summary sum = {}) {
      for (auto row : group) {
        add_value(sum, row.template get<0>());
        emit(row, sum.value(Field.view()));
      }
    }

   private:
    [[gnu::always_inline]] static void add_value(slice_summary& sum, auto const& value) {
      if (!detail::is_null(value)) sum.add(detail::plain(value));
    }
  };
};

}  // namespace sluice
