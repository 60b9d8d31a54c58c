#pragma once

#include <type_traits>
#include <utility>

#include <sluice/schema/describe.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/erased_row.hpp>
#include <sluice/value/types.hpp>

// The operations behind `unpivot` and `pivot`.
namespace sluice::detail {

template <literal... Fields>
struct Unpivot {
  using arguments = fields<Fields...>;
  static constexpr bool takes_nulls = true;

  template <class First, class... Rest>
    requires(std::is_same_v<plain_t<First>, plain_t<Rest>> && ...)
  struct typed {
    using results = schema<"name", field<"value", nullable_t<First, (is_nullable<Rest> || ...)>>>;

    static void operate(First const& first, Rest const&... rest, auto emit) {
      auto name = arguments::names.begin();
      emit(*name, first);
      (emit(*++name, rest), ...);
    }
  };
};

/// Whether a value is the one that `Text` spells.
template <literal Text>
struct equals_literal {
  template <readable_value T>
  bool operator()(T const& value) const {
    if constexpr (is_text<T>) {
      return value == Text.view();
    } else {
      static auto const expected = value_traits<T>::parse(Text.view());
      if (!expected)
        fail("the pivot's value {} is not {}", excerpt(Text.view()), value_traits<T>::expected());
      return value == *expected;
    }
  }
};

/// Passes the rows whose `Field` is one of the `Values`, and throws for any other.
template <literal Field, literal... Values>
struct require_pivot_value {
  static constexpr bool takes_nulls = true;

  template <class T>
    requires readable_value<plain_t<T>>
  bool operator()(T const& value) const {
    if (!is_null(value) && (equals_literal<Values>{}(plain(value)) || ...)) return true;
    fail(
        "pivot has no column for {}. Add the value to its list ({}), or filter such rows out "
        "before the group_by",
        describe_row(row<column<Field, T>>{std::in_place, value}, true),
        join_names(fields<Values...>::names));
  }
};

}  // namespace sluice::detail
