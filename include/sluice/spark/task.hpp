#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/exchange/sorted_run_writer.hpp>
#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/execution/executor.hpp>
#include <sluice/execution/morsel.hpp>
#include <sluice/execution/pipeline.hpp>
#include <sluice/execution/run_options.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operator/join/hash_join_state.hpp>
#include <sluice/operator/scan.hpp>
#include <sluice/plan/physical_plan.hpp>
#include <sluice/scheme/input_splitter.hpp>
#include <sluice/spark/attempt_output.hpp>
#include <sluice/spark/messages.hpp>
#include <sluice/spark/packet.hpp>
#include <sluice/spark/plan_lookup.hpp>
#include <sluice/spark/received_runs.hpp>
#include <sluice/spark/shuffle_writer.hpp>
#include <sluice/spark/spark_link.hpp>
#include <sluice/spark/split_planning.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/tap/built_output.hpp>
#include <sluice/tap/local/local_source.hpp>
#include <sluice/tap/remote_taps.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/workflow/flow_executor.hpp>
#include <sluice/workflow/output_guard.hpp>

namespace sluice::detail {

/// The executor in the job's process on a Spark executor. It runs one pipeline, on its splits of a
/// source or its range of keys, after it has built the tables that the pipeline probes.
class spark_task final : public flow_executor, shuffle_writer::destination {
 public:
  spark_task(physical_plan& plan, run_options const& options, job_identity const& job,
             spark_link& link, stage_request const& stage, task_request const& request)
      : flow_executor(plan, options, job), link_(link), stage_(stage), request_(request) {
    for (std::uint64_t id = 0; id < plan.stores.size(); ++id)
      exchanges_.push_back({received_runs(run_.options())});
    bool const is_same_plan = compute_plan_digest(plan.nodes) == stage.plan_digest;
    for (auto frame = link.receive(); frame.type == spark_link::kind::block;
         frame = link.receive()) {
      auto const label = unpack<block_label>(frame.bytes);
      if (is_same_plan)
        exchanges_.at(label.exchange).received.add(label, frame.bytes.substr(label.size()));
    }
    if (!is_same_plan) fail_other_plan();
    stage.states.add_to(plan.nodes, nullptr);
    run_.set_input_offset(request.input_offset);
  }

  task_result run() {
    result_.report = pack_report(execute());
    result_.states = operator_states::capture(plan_.nodes);
    for (std::uint64_t id = 0; id < exchanges_.size(); ++id) {
      if (!exchanges_[id].sent.is_empty())
        result_.exchanges.push_back(exchanges_[id].sent.take_result(id));
    }
    return std::move(result_);
  }

 private:
  struct exchange_state {
    received_runs received;
    exchange_sampler sent{};
  };

  [[noreturn]] static void fail_other_plan() {
    fail<final_error>(
        "the job plans another flow on an executor than on the driver. Its flows may depend only "
        "on its arguments");
  }

  static input reopen(input const& described) {
    if (is_remote(described.name)) return get_remote_taps(described.name).reopen(described);
    std::vector<input> files;
    add_tree(described.name, files);
    return files.at(0);
  }

  std::vector<input> list_inputs(file_scan const& scan) override {
    std::vector<input> inputs;
    if (scan.index != stage_.pipeline_index) return inputs;
    bool const is_uri = scan.tap.get_uris() != nullptr;
    std::vector<input> const listed = is_uri ? std::vector<input>{} : scan.tap.list_inputs();
    std::map<std::string_view, std::uint64_t> indices;
    for (std::uint64_t i = 0; i < listed.size(); ++i) indices[listed[i].name] = i;
    for (input_descriptor const& descriptor : request_.inputs) {
      input const expected = descriptor.to_input();
      auto const match = indices.find(expected.name);
      input& actual = inputs.emplace_back(is_uri                   ? reopen(expected)
                                          : match != indices.end() ? listed[match->second]
                                                                   : expected);
      if (!actual.open || actual.size != expected.size ||
          (is_uri && actual.version != expected.version))
        fail<io_error>(
            "cannot read {}: it has changed since it was listed, or is another file on this "
            "executor",
            expected.name);
      actual.split = expected.split;
    }
    return inputs;
  }

  /// A task has only some of the inputs.
  void read_columns(file_scan& scan, std::vector<input>& /*listed*/) override {
    std::vector<input> all = scan.tap.list_inputs();
    scan.read_columns(all, run_.options());
  }

  std::unique_ptr<output> open_output(
      std::string const& name, output_request const& request,
      function_ref<std::unique_ptr<output>()> /*open_tap*/) override {
    if (sink_count_ == stage_.staging_directories.size()) fail_other_plan();
    std::uint64_t const index = sink_count_++;
    return with_builder(make_as<output, attempt_output>(stage_.staging_directories[index], name,
                                                        request, index, result_.files),
                        request, false);
  }

  void execute_pipelines() override {
    physical_pipeline& pipeline = *plan_.pipelines.at(stage_.pipeline_index);
    if (stage_.is_boundary_scan != 0) {
      scan_boundaries(*find_scan(plan_.file_scans, pipeline));
      return;
    }

    block_label label{.task = morsel_id::get_base(pipeline.index, request_.input_offset)};
    for (auto const& store : plan_.stores) {
      exchanges_[label.exchange].received.move_to(*store);
      store->redirect_runs([this, label](worker_context& /*context*/) {
        return make_as<sorted_run_writer, shuffle_writer>(static_cast<destination&>(*this), label);
      });
      ++label.exchange;
    }
    // A table that this pipeline does not probe has received no block, and is empty.
    for (std::size_t join_index = 0;
         physical_pipeline* earlier : std::span(plan_.pipelines).first(pipeline.index)) {
      hash_join_state* const join = find_built_join(plan_, *earlier);
      if (join == nullptr) continue;
      join->set_strategy(run_, stage_.has_table.at(join_index++) != 0);
      if (join->node.has_join_table) join->build_table(run_);
      earlier->release_inputs();
    }
    execute_pipeline(pipeline, run_);
  }

  void scan_boundaries(file_scan& scan) {
    scan.with_splitter(run_, [&](input_splitter const& splitter) {
      for (input const& each : scan.inputs)
        result_.boundary_scans.push_back(splitter.scan_boundaries(each));
    });
  }

  [[nodiscard]] bool sees_all_records() const override { return false; }

  std::uint64_t allocate_run_id() override { return next_run_id_++; }

  void send_block(block_label const& label, std::string_view bytes) override {
    link_.send(spark_link::kind::block, pack(label), bytes);
    std::scoped_lock const lock(mutex_);
    label.for_each_entry(bytes,
                         [&](spilled_entry entry) { exchanges_[label.exchange].sent.add(entry); });
  }

  spark_link& link_;
  stage_request const& stage_;
  task_request const& request_;
  std::uint64_t sink_count_ = 0;
  std::atomic<std::uint64_t> next_run_id_ = 0;
  std::mutex mutex_;
  std::vector<exchange_state> exchanges_;  ///< By ID.
  task_result result_;
};

}  // namespace sluice::detail
