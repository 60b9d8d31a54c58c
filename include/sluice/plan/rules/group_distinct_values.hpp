#pragma once

#include <cstddef>
#include <type_traits>

#include <sluice/operation/aggregate/count.hpp>
#include <sluice/operation/aggregate/count_distinct.hpp>
#include <sluice/operation/binding.hpp>
#include <sluice/pipe/convert.hpp>
#include <sluice/pipe/filter.hpp>
#include <sluice/pipe/group_by.hpp>
#include <sluice/pipe/unique.hpp>
#include <sluice/plan/rule.hpp>

namespace sluice::detail {

template <class Op>
inline constexpr bool is_count_distinct = false;
template <literal... Names>
inline constexpr bool is_count_distinct<CountDistinct<Names...>> = true;

/// One worker would run a `CountDistinct` of all rows. As a grouping by its arguments and a count
/// of the groups, all workers share it.
template <class In, class... Stages>
struct group_distinct_values : no_match {};

template <class In, class Spec, class... Later>
  requires(is_count_distinct<operation_in<Spec>> && std::is_same_v<test_type<Spec>, every_row> &&
           only<In, argument_names<Spec>>::size == argument_names<Spec>::size)
struct group_distinct_values<In, group_stage<ordering<>, ordering<>, Spec>, Later...> {
  static constexpr bool matches = true;
  static constexpr std::size_t width = 1;

  static auto rewrite(auto /*stages*/) {
    return make_stages(argument_names<Spec>{}, typename binding<Spec, In>::results::field_names{});
  }

 private:
  template <literal... Arguments, literal Result>
  static auto make_stages(fields<Arguments...> /*arguments*/, fields<Result> /*result*/) {
    return make_pipeline(filter<Arguments...>(none_is_null{}), unique_stage<Arguments...>{},
                         group_stage<ordering<>, ordering<>, as<Count, Result>>{});
  }
};

}  // namespace sluice::detail
