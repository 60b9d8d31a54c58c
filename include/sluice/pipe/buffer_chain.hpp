#pragma once

#include <string>
#include <tuple>
#include <type_traits>

#include <sluice/operation/aggregate/aggregation.hpp>
#include <sluice/operation/binding.hpp>
#include <sluice/pipe/every.hpp>
#include <sluice/pipe/filter.hpp>
#include <sluice/pipe/pipeline.hpp>

// The buffers of one grouping, and the row stages between them.
namespace sluice::detail {

namespace diagnostic {

template <class Op>
struct buffer_without_order : check_error {
  static constexpr std::string get_message() {
    return substitute(
        R"({} depends on the order of rows. Give one, as in group_by<"key", sort_by<"time">>.)",
        {spell_type<Op>()});
  }
};

template <class Op>
struct buffer_with_where : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "where applies to aggregators, and {} is a buffer. Before a buffer, use filter.",
        {spell_type<Op>()});
  }
};

template <class Stage, class Fields>
struct grouping_changed : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "a stage between two buffers must keep the keys and the sort fields of their grouping: {}. "
        "Put another group_by after it.",
        {spell_type<Fields>()});
  }
};

}  // namespace diagnostic

/// A row stage in the list of a grouping's operations.
template <row_stage Stage>
struct grouped_stage {
  [[nodiscard]] auto get_state() const { return std::tie(stage); }

  Stage stage;
};

template <class Spec>
inline constexpr bool is_grouped_stage = false;
template <class Stage>
inline constexpr bool is_grouped_stage<grouped_stage<Stage>> = true;

template <class Stage>
inline constexpr bool is_filter_stage = false;
template <class Arguments, class F, purpose Purpose>
inline constexpr bool is_filter_stage<filter_stage<Arguments, F, Purpose>> = true;

/// The output of `Stage`, if that still has the fields `Names` of its input.
template <class Stage, class In, literal... Names>
constexpr auto check_grouped_stage(fields<Names...> /*names*/) {
  if constexpr (constexpr auto out = Stage::output(In{}); is_error(out)) {
    return out;
  } else if constexpr (is_filter_stage<Stage> || ((has<decltype(Stage::output(In{})), Names> &&
                                                   Stage::preserves(Names.view())) &&
                                                  ...)) {
    return out;
  } else {
    return diagnostic::grouping_changed<Stage, fields<Names...>>{};
  }
}

template <class Keys, class... Results>
constexpr auto keys_and(Results... results) {
  if constexpr ((is_error(Results{}) || ...)) {
    return first_error_or(accepted{}, results...);
  } else {
    return check_distinct(concat<Keys, Results...>{});
  }
}

/// Gives the output of a chain of buffers.
template <class In, class Keys, class Order, class All, class Spec, class... Later>
constexpr auto check_buffers() {
  if constexpr (is_grouped_stage<Spec>) {
    using out = decltype(check_grouped_stage<decltype(Spec::stage), In>(
        decltype(concat_names(typename Keys::field_names{}, typename Order::names{})){}));
    if constexpr (is_error(out{})) {
      return out{};
    } else {
      return check_buffers<out, Keys, Order, All, Later...>();
    }
  } else if constexpr (constexpr auto bound = check_binding<Spec, In>(); is_error(bound)) {
    return bound;
  } else {
    using op = typename binding<Spec, In>::type;
    using out = decltype(keys_and<std::conditional_t<keys_and_results_only<op>, Keys, In>>(
        typename binding<Spec, In>::results{}));
    if constexpr (!is_buffer<Spec, In> || (sizeof...(Later) > 0 && !one_row_for_each<op>)) {
      return diagnostic::buffer_with_others<All>{};
    } else if constexpr (!std::is_same_v<test_type<Spec>, every_row>) {
      return diagnostic::buffer_with_where<operation_in<Spec>>{};
    } else if constexpr (needs_order<op> && Order::names::size == 0) {
      return diagnostic::buffer_without_order<operation_in<Spec>>{};
    } else if constexpr (sizeof...(Later) == 0 || is_error(out{})) {
      return out{};
    } else {
      return check_buffers<out, Keys, Order, All, Later...>();
    }
  }
}

}  // namespace sluice::detail
