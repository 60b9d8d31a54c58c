#pragma once

#include <sluice/operation/aggregate/total.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice {

/// The total of a field, as `sum`: a 64-bit integer, a `wide_decimal` or a double, as the field is.
/// Integer and decimal totals are exact, and one that does not fit is an error.
template <literal Field>
struct Sum {
  using arguments = fields<Field>;

  template <detail::summable T>
  struct typed {
    using context = detail::total<T>;
    using results = schema<field<"sum", typename context::type>>;
    static constexpr bool null_when_empty = true;
    static constexpr bool context_is_bytes = true;

    static context start() { return {}; }
    [[gnu::always_inline]] static void aggregate(context& sum, T value) { sum.add(value); }
    static void merge(context& sum, context const& other) { sum.merge(other); }
    static void complete(context const& sum, auto emit) { emit(sum.value(Field.view())); }
  };
};

}  // namespace sluice
