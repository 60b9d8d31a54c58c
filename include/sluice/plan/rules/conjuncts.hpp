#pragma once

#include <type_traits>
#include <utility>

#include <sluice/expression/comparison.hpp>
#include <sluice/expression/logic.hpp>
#include <sluice/pipe/filter.hpp>

// A filter may move only if it is an expression that cannot fail. A lambda may throw or count its
// calls, and arithmetic may overflow, so either could tell which rows it is given.
namespace sluice::detail {

template <class Stage>
inline constexpr bool is_movable_filter = false;
template <class Arguments, class Tree>
inline constexpr bool is_movable_filter<filter_stage<Arguments, condition_function<Tree>>> =
    !expression_traits<Tree>::may_fail;

template <class Stage>
concept movable_filter = is_movable_filter<Stage>;

template <movable_filter Filter>
using filtered_fields = expression_fields<decltype(std::declval<Filter>().function.tree)>;

template <class T>
concept builtin_value = builtin_scalar<T> || is_text<T>;

template <class Schema>
inline constexpr bool has_builtin_types = false;
template <class... Columns>
inline constexpr bool has_builtin_types<columns<Columns...>> =
    (builtin_value<plain_t<typename Columns::type>> && ...);

/// Whether `Filter` can move before `Stage`.
template <class Filter, class In, class Stage>
concept movable_before =
    movable_filter<Filter> && has_builtin_types<only<output_t<In, Stage>, filtered_fields<Filter>>>;

struct no_conjunct {};

/// The operands of a chain of `&&` that read only fields of `Schema` if `IsWithin`, or else the
/// others.
template <class Schema, bool IsWithin, class Tree>
auto select_conjuncts([[maybe_unused]] Tree const& tree) {
  if constexpr ((only<Schema, expression_fields<Tree>>::size == expression_fields<Tree>::size) ==
                IsWithin) {
    return tree;
  } else {
    return no_conjunct{};
  }
}

template <class Schema, bool IsWithin, field_expression A, field_expression B>
auto select_conjuncts(expression<conjunction, A, B> const& tree) {
  auto a = select_conjuncts<Schema, IsWithin>(get_at<0>(tree.operands));
  auto b = select_conjuncts<Schema, IsWithin>(get_at<1>(tree.operands));
  if constexpr (std::is_same_v<decltype(a), no_conjunct>) {
    return b;
  } else if constexpr (std::is_same_v<decltype(b), no_conjunct>) {
    return a;
  } else {
    return a && b;
  }
}

/// A pipe that tests those conjuncts of `stage`, and is empty if there are none.
template <class Schema, bool IsWithin, movable_filter Filter>
auto filter_conjuncts(Filter const& stage) {
  auto const selected = select_conjuncts<Schema, IsWithin>(stage.function.tree);
  if constexpr (field_expression<std::remove_const_t<decltype(selected)>>) {
    return make_pipeline(filter(selected));
  } else {
    return pipeline<>{};
  }
}

template <class Filter, class Schema>
concept tests_fields_of =
    movable_filter<Filter> && Schema::size != 0 &&
    !std::is_same_v<decltype(filter_conjuncts<Schema, true>(std::declval<Filter>())), pipeline<>>;

}  // namespace sluice::detail
