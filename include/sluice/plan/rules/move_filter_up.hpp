#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/exchange/row_run_sink.hpp>
#include <sluice/pipe/co_group.hpp>
#include <sluice/pipe/group_by.hpp>
#include <sluice/pipe/hash_join.hpp>
#include <sluice/pipe/reshape.hpp>
#include <sluice/pipe/sort_by.hpp>
#include <sluice/pipe/unique.hpp>
#include <sluice/plan/rule.hpp>
#include <sluice/plan/rules/conjuncts.hpp>

namespace sluice::detail {

/// Moves a filter, or those of its conjuncts that can go, before the stage that it follows.
template <class In, class... Stages>
struct move_filter_up : no_match {};

struct two_stage_rule {
  static constexpr bool matches = true;
  static constexpr std::size_t width = 2;
};

/// The fields that a filter can test before `Stage` as well as after it.
template <class In, class Stage>
struct transparent_fields : std::type_identity<columns<>> {};
template <class In, class Order>
struct transparent_fields<In, sort_stage<Order>> : std::type_identity<In> {};
template <class In, class Names, bool Retains>
struct transparent_fields<In, select_stage<Names, Retains>> : std::type_identity<In> {};

// A test of a grouping's keys drops whole groups. A buffer's rows may replace those fields.
template <class In, literal... Keys>
struct transparent_fields<In, unique_stage<Keys...>>
    : std::type_identity<exact_key_fields<only<In, chosen_or_all<In, Keys...>>>> {};
template <class In, class Keys, class Order, class First, class... Specs>
  requires(!starts_with_buffer<In, First>())
struct transparent_fields<In, group_stage<Keys, Order, First, Specs...>>
    : std::type_identity<exact_key_fields<only<In, typename Keys::names>>> {};

template <class In, class Stage, movable_filter Filter, class... Later>
  requires(tests_fields_of<Filter, typename transparent_fields<In, Stage>::type> &&
           movable_before<Filter, In, Stage>)
struct move_filter_up<In, Stage, Filter, Later...> : two_stage_rule {
  static auto rewrite(auto stages) {
    using moved = typename transparent_fields<In, Stage>::type;
    auto const& test = stages.template get<1>();
    return concatenate_pipelines(filter_conjuncts<moved, true>(test),
                                 make_pipeline(stages.template get<0>()),
                                 filter_conjuncts<moved, false>(test));
  }
};

/// The same side of a join, with `more` at its end.
template <class Pipe, class Keys, class Order, bool IsOptional>
auto extend_side(join_side<Pipe, Keys, Order, IsOptional> const& side, auto const& more) {
  auto pipe = concatenate_pipelines(side.pipe, more);
  return join_side<decltype(pipe), Keys, Order, IsOptional>{std::move(pipe)};
}

/// The fields of a join's output that a filter can test on `Side` instead.
template <class In, class Side>
using filterable_values =
    std::conditional_t<Side::is_optional, columns<>, typename Side::template values<In>>;

/// A right side without a source takes the left's rows, which must then stay as they are.
template <class In, class Right>
using filterable_left = std::conditional_t<has_source<typename Right::pipe_type>, In, columns<>>;

template <class In, class Right, join_kind Kind>
using filterable_right =
    std::conditional_t<Kind == join_kind::inner, filterable_values<In, Right>, columns<>>;

template <class Condition, class Left, class Right>
inline constexpr bool condition_may_fail =
    Condition::traits::may_fail || !has_builtin_types<only<Left, typename Condition::arguments>> ||
    !has_builtin_types<only<Right, typename Condition::arguments>>;
template <class Left, class Right>
inline constexpr bool condition_may_fail<no_condition, Left, Right> = false;

template <class In, class Keys, class Right, join_kind Kind, class Condition, movable_filter Filter,
          class... Later>
  requires(movable_before<Filter, In, hash_join_stage<Keys, Right, Kind, Condition>> &&
           !condition_may_fail<Condition, In, typename Right::template rows<In>> &&
           (tests_fields_of<Filter, filterable_left<In, Right>> ||
            tests_fields_of<Filter, filterable_right<In, Right, Kind>>))
struct move_filter_up<In, hash_join_stage<Keys, Right, Kind, Condition>, Filter, Later...>
    : two_stage_rule {
  static auto rewrite(auto stages) {
    auto const& join = stages.template get<0>();
    auto const& test = stages.template get<1>();
    if constexpr (using left = filterable_left<In, Right>; tests_fields_of<Filter, left>) {
      return concatenate_pipelines(filter_conjuncts<left, true>(test), make_pipeline(join),
                                   filter_conjuncts<left, false>(test));
    } else {
      using right = filterable_right<In, Right, Kind>;
      auto side = extend_side(join.right, filter_conjuncts<right, true>(test));
      return concatenate_pipelines(
          make_pipeline(hash_join_stage<Keys, decltype(side), Kind, Condition>{
              {}, std::move(side), join.condition, join.matches_nulls}),
          filter_conjuncts<right, false>(test));
    }
  }
};

template <class In, class... Sides, movable_filter Filter, class... Later>
  requires(movable_before<Filter, In, co_group_stage<all_pairs, Sides...>> &&
           (tests_fields_of<Filter, filterable_values<In, Sides>> || ...))
struct move_filter_up<In, co_group_stage<all_pairs, Sides...>, Filter, Later...> : two_stage_rule {
  static auto rewrite(auto stages) {
    auto const& join = stages.template get<0>();
    return hana::unpack(join.sides, [&](auto const&... sides) {
      return rebuild(join, stages.template get<1>(), sides...);
    });
  }

 private:
  /// It changes the first side that has a conjunct. The rule then matches again for the others.
  static auto rebuild(auto const& join, Filter const& test, Sides const&... sides) {
    constexpr std::array has_conjunct{tests_fields_of<Filter, filterable_values<In, Sides>>...};
    constexpr auto index =
        static_cast<std::size_t>(std::ranges::find(has_conjunct, true) - has_conjunct.begin());
    using moved = filterable_values<In, std::tuple_element_t<index, std::tuple<Sides...>>>;
    auto extended = join_sides<all_pairs>(extend_side(
        sides, filter_conjuncts<only<filterable_values<In, Sides>, moved>, true>(test))...);
    extended.matches_nulls = join.matches_nulls;
    return concatenate_pipelines(make_pipeline(extended), filter_conjuncts<moved, false>(test));
  }
};

}  // namespace sluice::detail
