#pragma once

#include <cstddef>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/stage_list.hpp>

// A rewrite rule is a template `Rule<In, Stages...>`, where rows of `In` reach `Stages`, the rest
// of a pipe. It derives from `no_match`, except in specializations for the stages that it rewrites.
// No rule may change a flow's rows or their order, or add an error.
namespace sluice::detail {

struct no_match {
  static constexpr bool matches = false;
};

/// How many of the stages that a rule matches stay before those that it replaces.
template <class Rule>
inline constexpr std::size_t rule_offset = 0;
template <class Rule>
  requires(Rule::offset != 0)
inline constexpr std::size_t rule_offset<Rule> = Rule::offset;

/// A rule that matches replaces `width` stages with the stage or pipeline that `rewrite` returns.
template <class Rule, class... Stages>
concept rewrite_rule = !Rule::matches || requires(stage_view<Stages...> stages) {
  requires Rule::width >= 1 && rule_offset<Rule> + Rule::width <= sizeof...(Stages);
  { Rule::rewrite(stages) } -> pipe_part;
};

}  // namespace sluice::detail
