#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/value/types.hpp>

namespace sluice {

namespace detail {

template <literal Name, bool Descending, bool NullsLast = Descending>
struct key {};

/// Fields to order by, each with its direction.
template <class... Keys>
struct ordering;

template <literal... Names, bool... Descending, bool... NullsLast>
struct ordering<key<Names, Descending, NullsLast>...> {
  using names = fields<Names...>;
};

template <literal... Names>
ordering<key<Names, false>...> ascending(fields<Names...>);

/// An item in a list of keys: `"name"` or `desc<"name">`.
template <std::size_t Size>
struct key_spec {
  constexpr key_spec(literal<Size> text, bool reversed = false, bool ends_with_nulls = false)
      : name(text), descending(reversed), nulls_last(ends_with_nulls) {}
  constexpr key_spec(char const (&text)[Size]) : name(text) {}  // NOLINT(*-avoid-c-arrays)

  literal<Size> name;
  bool descending = false;
  bool nulls_last = false;
};

/// Gives the schema of the named fields, if rows of `In` can be ordered by them.
template <class In, class Names>
constexpr auto check_keys() {
  if constexpr (constexpr auto known = check_known<In>(Names{}); is_error(known)) {
    return known;
  } else if constexpr (constexpr auto checked = check_distinct(pick<In, Names>{});
                       is_error(checked)) {
    return checked;
  } else {
    return check_types<use::order>(pick<In, Names>{});
  }
}

template <class Order>
struct sort_stage : stage<sort_stage<Order>> {
  static constexpr std::string_view keyword = "sort_by";
  using order = Order;

  static std::string name() {
    return format_message("sort_by {}", join_names(Order::names::names));
  }

  template <class In>
  static constexpr auto output(In /*in*/) {
    return unless_error(check_keys<In, typename Order::names>(), In{});
  }
};

template <key_spec... Keys>
struct declared_order {
  using type = ordering<key<Keys.name, Keys.descending, Keys.nulls_last>...>;
};

}  // namespace detail

/// A key in descending order, which puts nulls last.
template <literal Name>
inline constexpr detail::key_spec desc{Name, true, true};

/// A key whose nulls come last, or first, whatever its direction: `nulls_first<desc<"sum">>`.
template <detail::key_spec Key>
inline constexpr detail::key_spec nulls_last{Key.name, Key.descending, true};
template <detail::key_spec Key>
inline constexpr detail::key_spec nulls_first{Key.name, Key.descending, false};

/// Sorts all rows. Those that tie keep their order. Inside `group_by`, it sorts each group.
template <detail::key_spec First, detail::key_spec... Rest>
inline constexpr detail::sort_stage<typename detail::declared_order<First, Rest...>::type>
    sort_by{};

}  // namespace sluice
