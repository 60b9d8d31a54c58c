#pragma once

#include <type_traits>
#include <utility>

#include <sluice/pipe/branch.hpp>
#include <sluice/pipe/group_by.hpp>
#include <sluice/pipe/join_keys.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/reshape.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice {

/// Ends a side of a join, to give it keys of other names, or an order: `keyed_by<"id",
/// sort_by<"time">>`.
template <detail::group_spec... Items>
inline constexpr auto keyed_by = group_by<Items...>;

namespace detail {

template <class Pipe>
struct optional_pipe {
  Pipe pipe;
};

/// One input of a join. If it `IsOptional`, rows of the other sides come out even where it has
/// none.
template <class Pipe, class Keys, class Order, bool IsOptional>
struct join_side {
  using pipe_type = Pipe;
  using key_names = typename Keys::names;
  using order = Order;
  static constexpr bool is_optional = IsOptional;

  template <class In>
  using rows = decltype(side_output<In, Pipe>());
  template <class In>
  using keys = pick<rows<In>, key_names>;
  /// What it adds to a joined row.
  template <class In>
  using values = nullable_if<without<rows<In>, key_names>, IsOptional>;

  template <class In>
  static constexpr auto check() {
    if constexpr (is_error(rows<In>{})) {
      return rows<In>{};
    } else {
      return group_stage<Keys, Order>::output(rows<In>{});
    }
  }

  Pipe pipe;
};

template <class T>
struct keying {
  static constexpr bool is_given = false;
};
template <class Keys, class Order>
struct keying<group_stage<Keys, Order>> {
  static constexpr bool is_given = true;
  using keys = Keys;
  using order = Order;
};

/// The name that the key `Name` has at the end of `Pipe`, whose remaining stages are `Stages`.
template <class Pipe, literal Name, class... Stages>
inline constexpr auto prefixed_name = Name;
template <class Pipe, literal Name, class Stage, class... Later>
inline constexpr auto prefixed_name<Pipe, Name, Stage, Later...> =
    prefixed_name<Pipe, Name, Later...>;
template <class Pipe, literal Name, literal Prefix, class... Later>
inline constexpr auto prefixed_name<Pipe, Name, prefix_stage<Prefix>, Later...> = [] {
  using ending = decltype(validate_pipeline(std::declval<Pipe>()));
  if constexpr (Name.view().starts_with(Prefix.view()) ||
                has<std::conditional_t<is_schema<ending>, ending, columns<>>, Name>) {
    return prefixed_name<Pipe, Name, Later...>;
  } else {
    return prefixed_name<Pipe, joined_literal<Prefix, Name>, Later...>;
  }
}();

template <class... Stages, literal... Names>
ordering<key<prefixed_name<pipeline<Stages...>, Names, Stages...>, false>...> prefix_keys(
    pipeline<Stages...> const&, ordering<key<Names, false>...>);

template <class Stage>
inline constexpr bool is_prefix_stage = false;
template <literal Prefix>
inline constexpr bool is_prefix_stage<prefix_stage<Prefix>> = true;

/// `Keys` and `Order` serve unless the pipe ends in `keyed_by`.
template <class Keys, class Order, bool IsOptional, class... Stages>
auto make_side(pipeline<Stages...> const& pipe) {
  using last = keying<typename decltype((std::type_identity<void>{}, ...,
                                         std::type_identity<Stages>{}))::type>;
  if constexpr (last::is_given) {
    auto rest = splice_stages<sizeof...(Stages) - 1, 1>(pipe, pipeline<>{});
    using order = std::conditional_t<last::order::names::size == 0, Order, typename last::order>;
    return join_side<decltype(rest), typename last::keys, order, IsOptional>{std::move(rest)};
  } else if constexpr ((is_prefix_stage<Stages> || ...)) {
    return join_side<pipeline<Stages...>, decltype(prefix_keys(pipe, Keys{})),
                     decltype(prefix_keys(pipe, Order{})), IsOptional>{pipe};
  } else {
    return join_side<pipeline<Stages...>, Keys, Order, IsOptional>{pipe};
  }
}

template <class Keys, class Order, bool IsOptional, class Pipe>
auto make_side(optional_pipe<Pipe> const& marked) {
  return make_side<Keys, Order, true>(marked.pipe);
}

template <class Pipe>
optional_pipe<Pipe> as_pipeline(optional_pipe<Pipe> const& marked) {
  return marked;
}

/// Gives the keys that the sides share, under the first one's names.
template <class In, class First, class... Others>
constexpr auto check_sides() {
  if constexpr (constexpr auto sides = first_error_or(accepted{}, First::template check<In>(),
                                                      Others::template check<In>()...);
                is_error(sides)) {
    return sides;
  } else {
    return shared_keys<typename First::template keys<In>, typename Others::template keys<In>...>{};
  }
}

}  // namespace detail

/// Marks a side of `co_group` as one that may have no row for a key. Its fields are then null.
template <pipe_part Pipe>
auto or_null(Pipe const& pipe) {
  return detail::optional_pipe<detail::pipeline_of<Pipe>>{detail::as_pipeline(pipe)};
}

}  // namespace sluice
