#pragma once

#include <algorithm>
#include <list>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <sluice/exchange/group_scan.hpp>
#include <sluice/exchange/run_store.hpp>
#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/pipeline.hpp>
#include <sluice/operator/checkpoint.hpp>
#include <sluice/operator/file_sink.hpp>
#include <sluice/operator/join/hash_join_state.hpp>
#include <sluice/operator/row_spool.hpp>
#include <sluice/operator/scan.hpp>
#include <sluice/pipe/stage_list.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/support/error.hpp>

namespace sluice::detail {

/// A flow as a list of pipelines, with the global state of their operators. It can be executed
/// once. Constructing it has no side effects.
class physical_plan {
  std::list<operator_node>
      node_storage_;  ///< First, since the operators' states refer to it until they are destroyed.

 public:
  explicit physical_plan(logical_plan const& flow) {
    plan_builder builder(*this);
    flow.lower(builder, flow.stages);
    for (operator_node& node : node_storage_) node.append_with_ancestors(nodes);
    schedule_pipelines();
    std::vector<file_scan*> const unordered = std::exchange(file_scans, {});
    for (operator_node const* node : nodes) {
      for (file_scan* scan : unordered) {
        if (&scan->source == node) file_scans.push_back(scan);
      }
    }
  }

  /// Throws if the flow has another trap.
  void add_trap(trap_settings const& added) {
    trap_settings const& other = added.conflicting ? *added.conflicting : trap ? *trap : added;
    if (!added.is_same_trap(other))
      fail("a flow has one trap, but this one has two: {} and {}{}. Remove one", other.uri,
           added.uri, other.uri == added.uri ? ", with other settings" : "");
    trap = added;
  }

  /// The operators that get the rows of `pipeline`, up to its sinks, if every join has a table.
  static std::vector<operator_node*> list_operators(physical_pipeline const& pipeline) {
    std::vector<operator_node*> reached{&pipeline.source};
    if (pipeline.purpose == physical_pipeline::role::emit)
      append_downstream(pipeline.source, reached);
    return reached;
  }

  /// The earlier pipelines whose output `pipeline` reads: as its source, or as a join's table.
  [[nodiscard]] std::vector<physical_pipeline*> list_dependencies(
      physical_pipeline const& pipeline) const {
    using enum physical_pipeline::role;
    auto const reaches = [](physical_pipeline const& from, operator_node const& node) {
      auto const reached = list_operators(from);
      return std::find(reached.begin(), reached.end(), &node) != reached.end();
    };
    std::vector<physical_pipeline*> dependencies;
    for (physical_pipeline* earlier : std::span(pipelines).first(pipeline.index)) {
      bool const is_probed = earlier->purpose == build_table &&
                             streams_through(pipeline.source, earlier->source) &&
                             pipeline.purpose == emit;
      bool const is_read = earlier->purpose != build_table && reaches(*earlier, pipeline.source);
      if (is_probed || is_read) dependencies.push_back(earlier);
    }
    return dependencies;
  }

  /// The index of `node` in `nodes`.
  [[nodiscard]] std::size_t get_node_index(operator_node const* node) const {
    return static_cast<std::size_t>(std::ranges::find(nodes, node) - nodes.begin());
  }

  /// Null if `node` is no hash join.
  [[nodiscard]] hash_join_state* find_join(operator_node const& node) {
    auto const match = std::find_if(joins.begin(), joins.end(), [&](hash_join_state const& each) {
      return &each.node == &node;
    });
    return match == joins.end() ? nullptr : &*match;
  }

  /// Each operator after its inputs.
  std::vector<operator_node*> nodes;
  /// In the order of execution.
  std::vector<physical_pipeline*> pipelines;
  /// Those of `pipelines` that read a tap, and those that read an exchange.
  std::vector<file_scan*> file_scans;
  std::vector<group_scan*> group_scans;
  std::vector<checkpoint_operator*> checkpoints;
  std::vector<std::unique_ptr<run_store>> stores;
  std::list<file_sink> sinks;
  std::list<hash_join_state> joins;
  std::optional<trap_settings> trap;

 private:
  friend class plan_builder;

  /// Whether rows that come from `input` go on past `node` in the same pipeline.
  static bool is_streamed(operator_node const& input, operator_node const& node) {
    return node.kind == operator_kind::streaming_join ? node.inputs[0] == &input
                                                      : node.kind != operator_kind::breaker;
  }

  static void append_downstream(operator_node const& from, std::vector<operator_node*>& reached) {
    for (operator_node* consumer : from.consumers) {
      reached.push_back(consumer);
      if (is_streamed(from, *consumer)) append_downstream(*consumer, reached);
    }
  }

  static bool streams_through(operator_node const& from, operator_node const& node) {
    return std::any_of(from.consumers.begin(), from.consumers.end(),
                       [&](operator_node const* consumer) {
                         return is_streamed(from, *consumer) &&
                                (consumer == &node || streams_through(*consumer, node));
                       });
  }

  /// A pipeline follows those of its source's ancestors. The tables of all joins come first, since
  /// any pipeline may probe one.
  void schedule_pipelines() {
    std::vector<physical_pipeline*> const unscheduled = std::exchange(pipelines, {});
    if (unscheduled.size() > morsel_id::max_pipelines)
      fail("a flow can have at most {} pipelines, but this one has {}", morsel_id::max_pipelines,
           unscheduled.size());
    auto const schedule = [&](operator_node const* node, bool is_table_only) {
      for (physical_pipeline* each : unscheduled) {
        if (&each->source != node ||
            (is_table_only && each->purpose != physical_pipeline::role::build_table) ||
            std::count(pipelines.begin(), pipelines.end(), each) != 0)
          continue;
        each->index = pipelines.size();
        pipelines.push_back(each);
      }
    };
    for (operator_node const* join : nodes) {
      if (join->kind != operator_kind::streaming_join) continue;
      find_join(*join)->first_build_index = pipelines.size();
      std::vector<operator_node*> build_side;
      join->inputs[1]->append_with_ancestors(build_side);
      for (operator_node const* node : build_side) schedule(node, false);
      schedule(join, true);
    }
    for (operator_node const* node : nodes) schedule(node, false);
  }

  std::list<stage_list> stage_lists_;
  std::vector<std::unique_ptr<physical_pipeline>> pipeline_storage_;
  std::list<row_spool> spools_;
};

}  // namespace sluice::detail
