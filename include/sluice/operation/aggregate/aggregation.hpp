#pragma once

#include <string>
#include <type_traits>

#include <sluice/execution/morsel.hpp>
#include <sluice/operation/binding.hpp>
#include <sluice/operation/concepts.hpp>
#include <sluice/operation/parameters.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice::detail {

/// An aggregator as it applies to groups of `In` rows, which `MayBeEmpty`.
template <class Spec, class In, bool MayBeEmpty>
struct aggregation : binding<Spec, In> {
  using typename binding<Spec, In>::type;
  using typename binding<Spec, In>::arguments;

  using call = parameters<
      aggregate_method, type, arguments,
      std::conditional_t<takes_position<type>, type_list<typename type::context&, input_position>,
                         type_list<typename type::context&>>>;

  using test = predicate_type<Spec>;
  using test_names = typename rebinding<Spec>::test_names;
  using test_call = function_parameters<test, In, test_names>;
  static test make_test() { return make_predicate(rebinding<Spec>::test); }

  /// Whether its results can be null for want of a row. They are optional only if so.
  static constexpr bool may_be_null() {
    return null_when_empty<type> &&
           (MayBeEmpty || call::may_skip() || !std::is_same_v<test, every_row>);
  }
};

template <class Aggregation>
using aggregated = nullable_if<typename Aggregation::results, Aggregation::may_be_null()>;

namespace diagnostic {

template <class Ops>
struct buffer_with_others : check_error {
  static constexpr std::string get_message() {
    return "a buffer must be the only operation on its group, unless it follows buffers that give "
           "one row for each. To aggregate its output, put another group_by after it.";
  }
};

template <class Op>
struct neither_aggregator_nor_buffer : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "every takes an aggregator (context, start, aggregate and complete) or a buffer (operate), "
        "and {} is neither.",
        {spell_type<Op>()});
  }
};

}  // namespace diagnostic

/// Anything without a context is taken for a buffer. Its `operate` is checked when it is called.
template <class Spec, class In>
inline constexpr bool is_buffer = !requires { typename binding<Spec, In>::type::context; };

/// Gives the schema of an aggregator's results, if it can run on groups of `In` rows.
template <class Spec, class In, bool MayBeEmpty, class All>
constexpr auto check_aggregator() {
  if constexpr (constexpr auto bound = check_binding<Spec, In>(); is_error(bound)) {
    return bound;
  } else if constexpr (is_buffer<Spec, In>) {
    return diagnostic::buffer_with_others<All>{};
  } else if constexpr (!aggregator<typename binding<Spec, In>::type>) {
    return diagnostic::neither_aggregator_nor_buffer<operation_in<Spec>>{};
  } else if constexpr (constexpr auto tested =
                           check_predicate<predicate_type<Spec>, In,
                                           typename rebinding<Spec>::test_names>();
                       is_error(tested)) {
    return tested;
  } else if constexpr (constexpr auto called = aggregation<Spec, In, MayBeEmpty>::call::check();
                       is_error(called)) {
    return called;
  } else {
    return aggregated<aggregation<Spec, In, MayBeEmpty>>{};
  }
}

}  // namespace sluice::detail
