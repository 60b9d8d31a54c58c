#pragma once

#include <string>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/plan/planner.hpp>

namespace sluice {
namespace detail {

std::string format_plan_as_text(logical_plan const& flow);

std::string format_plan_as_dot(logical_plan const& flow);

}  // namespace detail

/// A flow's operators, each with its line of source code and the fields that it uses, and then its
/// pipelines in the order of execution. No file is touched.
template <pipe_part Flow>
std::string explain(Flow const& flow) {
  return detail::format_plan_as_text(detail::make_logical_plan(flow));
}

/// The operators as a graph, in Graphviz's DOT language.
template <pipe_part Flow>
std::string explain_as_dot(Flow const& flow) {
  return detail::format_plan_as_dot(detail::make_logical_plan(flow));
}

}  // namespace sluice
