#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include <sluice/execution/executor.hpp>
#include <sluice/plan/physical_plan.hpp>

// Chooses, as a plan runs, which side of a hash join is read first.
namespace sluice::detail {

/// A guess at how much of the sources' bytes the rows out of `node` stand for. NaN if that is
/// unknown.
inline double estimate_output_bytes(physical_plan& plan, operator_node const& node) {
  if (node.inputs.empty())
    return node.input_bytes != 0 ? static_cast<double>(node.input_bytes)
                                 : std::numeric_limits<double>::quiet_NaN();
  hash_join_state const* const join = plan.find_join(node);
  double bytes = 0;
  for (operator_node const* input :
       std::span(node.inputs).first(join != nullptr ? 1 : node.inputs.size()))
    bytes += estimate_output_bytes(plan, *input);
  if (join == nullptr || !node.has_join_table || join->holds_probe_side ||
      count_joined_rows(join->kind, 0) != 0)
    return bytes * node.selectivity;
  // A table with a share of its source's records is taken to match that share of the probe side.
  operator_node const& scan = node.inputs.back()->find_source();
  return bytes * std::min(1.0, static_cast<double>(join->build_row_count + 1) /
                                   static_cast<double>(scan.record_count + 1));
}

/// The pipeline that has the whole probe side of `join`, if it can run before the build side with
/// no change to the order of errors.
inline physical_pipeline* find_probe_pipeline(physical_plan& plan, hash_join_state const& join) {
  if (!join.node.inputs[0]->is_on_linear_path()) return nullptr;
  operator_node const* node = join.node.inputs[0];
  for (; !node->inputs.empty(); node = node->inputs[0]) {
    if (node->ends_pipeline()) return nullptr;
    if (hash_join_state* const earlier = plan.find_join(*node);
        earlier != nullptr && earlier->holds_probe_side)
      return &earlier->held_pipeline;
  }
  return *std::find_if(plan.pipelines.begin(), plan.pipelines.end(),
                       [&](physical_pipeline const* each) { return &each->source == node; });
}

/// If `next` starts the build side of a join whose probe side is much the smaller, reads that now.
/// The table then has only the rows that may match, so its size follows the smaller side.
inline void read_smaller_side_first(physical_plan& plan, physical_pipeline const& next,
                                    run_context& run) {
  for (hash_join_state& join : plan.joins) {
    if (join.holds_probe_side || join.first_build_index != next.index) continue;
    physical_pipeline* const probe_side = find_probe_pipeline(plan, join);
    double const build_bytes = estimate_output_bytes(plan, *join.node.inputs[1]);
    if (probe_side != nullptr && build_bytes > static_cast<double>(4 * run.options().piece_bytes) &&
        build_bytes > 2 * estimate_output_bytes(plan, *join.node.inputs[0]))
      join.hold_probe_side(run, [&] { execute_pipeline(*probe_side, run); });
  }
}

}  // namespace sluice::detail
