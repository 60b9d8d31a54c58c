#pragma once

#include <memory>
#include <source_location>
#include <string>
#include <utility>

#include <sluice/exchange/group_scan.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/pipeline.hpp>
#include <sluice/operator/join/join_table.hpp>
#include <sluice/operator/scan.hpp>
#include <sluice/operator/serialized_rows.hpp>
#include <sluice/operator/sink.hpp>
#include <sluice/pipe/checkpoint.hpp>
#include <sluice/pipe/hash_join.hpp>
#include <sluice/pipe/stage_list.hpp>
#include <sluice/value/state.hpp>

namespace sluice::detail {

class file_sink;
class hash_join_state;
class physical_plan;
class run_store;

/// What the physical planner adds to a `physical_plan`. The plan owns all that it is given, and
/// touches no file.
class plan_builder {
 public:
  explicit plan_builder(physical_plan& plan) : plan_(plan) {}

  /// Keeps the stages alive, and adds their trap.
  stage_entry const* add_stages(stage_list const& stages);

  /// `input` may be null.
  operator_node& add_node(std::string name, state_writer& state, operator_kind kind,
                          operator_node* input, std::source_location location);

  run_store& add_run_store(operator_node& owner);
  void add_pipeline(std::unique_ptr<physical_pipeline> added);
  void add_group_scan(std::unique_ptr<group_scan> scan);
  file_scan& add_file_scan(std::unique_ptr<file_scan> scan);
  file_sink& add_file_sink(operator_node& node, sink_description const& description);
  byte_sink& add_checkpoint(operator_node& node, checkpoint_stage const& stage,
                            std::unique_ptr<byte_consumer> consumer);

  /// Adds a `row_spool` with a node of its own, which the caller connects to its input.
  std::pair<byte_sink*, operator_node*> add_spool(operator_node& consumer_node,
                                                  std::unique_ptr<byte_consumer> consumer);

  /// See the constructor of `hash_join_state`.
  hash_join_state* add_hash_join(operator_node& node, join_kind kind,
                                 std::unique_ptr<any_join_table> table,
                                 std::unique_ptr<byte_consumer> prober_factory,
                                 std::unique_ptr<byte_consumer> (*make_replayer)(hash_join_state*));

 private:
  physical_plan& plan_;
};

/// A flow without its type: the stages as they were written, and the function that rewrites them
/// and lowers them to pipelines.
struct logical_plan {
  stage_list stages;
  void (*lower)(plan_builder& builder, stage_list const& stages) = nullptr;
};

}  // namespace sluice::detail
