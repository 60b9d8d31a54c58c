#pragma once

#include <cstddef>
#include <type_traits>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/stage_list.hpp>
#include <sluice/plan/rule.hpp>
#include <sluice/plan/rules/fuse_split_into_scan.hpp>
#include <sluice/plan/rules/group_distinct_values.hpp>
#include <sluice/plan/rules/limit_group_rows.hpp>
#include <sluice/plan/rules/move_filter_into_scan.hpp>
#include <sluice/plan/rules/move_filter_up.hpp>
#include <sluice/plan/rules/move_limit_up.hpp>
#include <sluice/plan/rules/prune_files.hpp>
#include <sluice/plan/rules/resolve_late_stage.hpp>
#include <sluice/plan/rules/select_top_n.hpp>

namespace sluice::detail {

/// The first of the `Rules` that matches, or `no_match`.
template <class... Rules>
struct first_match : std::type_identity<no_match> {};
template <class Rule, class... Later>
struct first_match<Rule, Later...>
    : std::conditional_t<Rule::matches, std::type_identity<Rule>, first_match<Later...>> {};

/// All rules, in order of priority.
template <class In, class... Stages>
using matching_rule =
    typename first_match<resolve_late_stage<In, Stages...>, fuse_split_into_scan<In, Stages...>,
                         prune_files<In, Stages...>, move_filter_up<In, Stages...>,
                         move_filter_into_scan<In, Stages...>, limit_group_rows<In, Stages...>,
                         move_limit_up<In, Stages...>, select_top_n<In, Stages...>,
                         group_distinct_values<In, Stages...>>::type;

/// Applies `Rule` to the `Stages` that follow the stages `Before`.
template <class Rule, class Before, class... Stages>
struct rule_application;
template <class Rule, class... Before, class... Stages>
struct rule_application<Rule, pipeline<Before...>, Stages...> {
  static_assert(rewrite_rule<Rule, Stages...>);
  static constexpr bool matches = true;

  static auto apply(pipeline<Before..., Stages...> const& pipe) {
    constexpr std::size_t index = sizeof...(Before);
    return splice_stages<index + rule_offset<Rule>, Rule::width>(
        pipe, as_pipeline(Rule::rewrite(stage_view<Stages...>{pipe.stages.get_entries() + index})));
  }
};

/// The application of a rule at the first stage where one matches, or `no_match`.
template <class Before, class In, class... Stages>
struct find_application : no_match {};
template <class... Before, class In, class Stage, class... Later>
struct find_application<pipeline<Before...>, In, Stage, Later...>
    : std::conditional_t<
          matching_rule<In, Stage, Later...>::matches,
          rule_application<matching_rule<In, Stage, Later...>, pipeline<Before...>, Stage,
                           Later...>,
          find_application<pipeline<Before..., Stage>, output_t<In, Stage>, Later...>> {};

/// Applies rules to a pipe whose input is `In`, until none matches.
template <class In, class... Stages>
auto rewrite(pipeline<Stages...> const& pipe) {
  if constexpr (using application = find_application<pipeline<>, In, Stages...>;
                application::matches) {
    return rewrite<In>(application::apply(pipe));
  } else {
    return pipe;
  }
}

}  // namespace sluice::detail
