#pragma once

#include <initializer_list>

#include <sluice/exchange/run_store.hpp>
#include <sluice/operator/checkpoint.hpp>
#include <sluice/operator/file_sink.hpp>
#include <sluice/operator/join/hash_join_state.hpp>
#include <sluice/operator/row_spool.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/make_as.hpp>

namespace sluice::detail {

SLUICE_INLINE stage_entry const* plan_builder::add_stages(stage_list const& stages) {
  if (stages.trap) plan_.add_trap(*stages.trap);
  return plan_.stage_lists_.emplace_back(stages).get_entries();
}

SLUICE_INLINE operator_node& plan_builder::add_node(std::string name, state_writer& state,
                                                    operator_kind kind, operator_node* input,
                                                    std::source_location location) {
  operator_node& node = plan_.node_storage_.emplace_back();
  node.name = std::move(name);
  node.location = location;
  node.kind = kind;
  node.state = state.take_text();
  if (input != nullptr) node.add_input(*input);
  return node;
}

SLUICE_INLINE run_store& plan_builder::add_run_store(operator_node& owner) {
  return *plan_.stores.emplace_back(std::make_unique<run_store>(owner.usage));
}

SLUICE_INLINE void plan_builder::add_pipeline(std::unique_ptr<physical_pipeline> added) {
  plan_.pipelines.push_back(plan_.pipeline_storage_.emplace_back(std::move(added)).get());
}

SLUICE_INLINE void plan_builder::add_group_scan(std::unique_ptr<group_scan> scan) {
  plan_.group_scans.push_back(scan.get());
  add_pipeline(std::move(scan));
}

SLUICE_INLINE file_scan& plan_builder::add_file_scan(std::unique_ptr<file_scan> scan) {
  plan_.file_scans.push_back(scan.get());
  add_pipeline(std::move(scan));
  return *plan_.file_scans.back();
}

SLUICE_INLINE file_sink& plan_builder::add_file_sink(operator_node& node,
                                                     sink_description const& description) {
  return plan_.sinks.emplace_back(node, description);
}

SLUICE_INLINE byte_sink& plan_builder::add_checkpoint(operator_node& node,
                                                      checkpoint_stage const& stage,
                                                      std::unique_ptr<byte_consumer> consumer) {
  auto* const added = new checkpoint_operator(node, stage, std::move(consumer));
  add_pipeline(std::unique_ptr<physical_pipeline>(added));
  plan_.checkpoints.push_back(added);
  node.has_version = !stage.version.empty();
  return *added;
}

SLUICE_INLINE std::pair<byte_sink*, operator_node*> plan_builder::add_spool(
    operator_node& consumer_node, std::unique_ptr<byte_consumer> consumer) {
  state_writer no_state;
  operator_node& node = add_node("hold rows until the earlier sides end", no_state,
                                 operator_kind::breaker, nullptr, consumer_node.location);
  node.fields = consumer_node.fields;
  consumer_node.add_input(node);
  row_spool& spool = plan_.spools_.emplace_back(node, add_run_store(node), std::move(consumer));
  spool.get_store().rows_per_record = row_spool::typical_block_rows;
  add_group_scan(
      make_as<group_scan, row_spool::scan>(node, std::initializer_list{&spool.get_store()}, spool,
                                           block_forwarder{&spool.get_consumer()}));
  return {&spool, &node};
}

SLUICE_INLINE hash_join_state* plan_builder::add_hash_join(
    operator_node& node, join_kind kind, std::unique_ptr<any_join_table> table,
    std::unique_ptr<byte_consumer> prober_factory,
    std::unique_ptr<byte_consumer> (*make_replayer)(hash_join_state*)) {
  hash_join_state& join = plan_.joins.emplace_back(
      node, kind, [&]() -> run_store& { return add_run_store(node); }, std::move(table),
      std::move(prober_factory), make_replayer);
  for (group_scan* scan :
       std::initializer_list<group_scan*>{join.table_pipeline.get(), &join.held_pipeline,
                                          join.merge_pipeline.get(), &join.replay_pipeline}) {
    plan_.group_scans.push_back(scan);
    plan_.pipelines.push_back(scan);
  }
  return &join;
}

}  // namespace sluice::detail
