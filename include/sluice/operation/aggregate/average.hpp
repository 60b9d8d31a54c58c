#pragma once

#include <cstdint>

#include <sluice/operation/aggregate/total.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice {

/// The mean of a field's values that are not null, as the double `average`.
template <literal Field>
struct Average {
  using arguments = fields<Field>;

  template <detail::summable T>
  struct typed {
    using results = schema<field<"average", double>>;
    static constexpr bool null_when_empty = true;
    static constexpr bool context_is_bytes = true;
    struct context {
      detail::total<T> sum;
      std::int64_t count = 0;
    };

    static context start() { return {}; }
    [[gnu::always_inline]] static void aggregate(context& c, T value) {
      c.sum.add(value);
      ++c.count;
    }
    static void merge(context& c, context const& other) {
      c.sum.merge(other.sum);
      c.count += other.count;
    }
    static void complete(context const& c, auto emit) {
      emit(c.sum.divided_by(static_cast<double>(c.count)));
    }
  };
};

}  // namespace sluice
