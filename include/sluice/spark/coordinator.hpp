#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <sluice/exchange/group_scan.hpp>
#include <sluice/exchange/memory_run.hpp>
#include <sluice/exchange/run_store.hpp>
#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/pipeline.hpp>
#include <sluice/execution/run_options.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/operator/join/hash_join_state.hpp>
#include <sluice/operator/scan.hpp>
#include <sluice/plan/physical_plan.hpp>
#include <sluice/scheme/text/boundary_scan.hpp>
#include <sluice/spark/messages.hpp>
#include <sluice/spark/packet.hpp>
#include <sluice/spark/plan_lookup.hpp>
#include <sluice/spark/spark_link.hpp>
#include <sluice/spark/split_planning.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/support/interruptible_waits.hpp>
#include <sluice/tap/remote_taps.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri.hpp>
#include <sluice/workflow/flow_executor.hpp>
#include <sluice/workflow/output_guard.hpp>
#include <sluice/workflow/trap_limit.hpp>

namespace sluice::detail {

/// The executor in the job's process on Spark's driver. It lists the sources, has each pipeline run
/// as a stage of tasks, and commits the files of the attempts that Spark reports. No row passes
/// through it.
class spark_coordinator final : public flow_executor {
 public:
  spark_coordinator(physical_plan& plan, run_options const& options, job_identity const& job,
                    spark_link& link, cluster_settings const& settings,
                    std::vector<std::string> const& earlier_reports)
      : flow_executor(plan, options, job),
        link_(link),
        settings_(settings),
        trap_limit_(plan.trap ? plan.trap->max_errors : std::nullopt) {
    if (!plan.checkpoints.empty())
      fail("a checkpoint is a local file, and cannot be used on Spark");
    request_.earlier_reports = earlier_reports;
    request_.threads = options.threads;
    request_.memory = options.memory;
    request_.plan_digest = compute_plan_digest(plan.nodes);
  }

 private:
  std::vector<input> list_inputs(file_scan const& scan) override {
    std::vector<input> inputs = scan.tap.list_inputs();
    for (input const& each : inputs) {
      if (each.is_once_only)
        fail<io_error>("on Spark, a source must be files that the executors can read, unlike {}",
                       each.name);
    }
    return inputs;
  }

  std::unique_ptr<output> open_output(std::string const& name, output_request const& request,
                                      function_ref<std::unique_ptr<output>()> open_tap) override {
    if (request.builder && !name.ends_with('/'))
      fail<io_error>(
          "on Spark, the sink {} must be a directory, since files of its scheme cannot be joined",
          name);
    auto opened = open_tap();
    request_.staging_directories.push_back(opened->get_staging_directory());
    if (settings_.is_cluster_deploy_mode != 0 && !is_remote(name) &&
        !to_local_path(name).starts_with('/'))
      fail<io_error>(
          "in cluster deploy mode, the sink {} must be an absolute path or a URI, since the "
          "driver runs in a temporary directory",
          name);
    sink_outputs_.push_back(opened.get());
    return opened;
  }

  void execute_pipelines() override {
    interruptible_waits const waits(run_.termination().get_abort_token());
    for (physical_pipeline* pipeline : plan_.pipelines) {
      auto const start = std::chrono::steady_clock::now();
      request_.pipeline_index = pipeline->index;
      if (hash_join_state* const join = find_built_join(plan_, *pipeline)) {
        choose_join_strategy(*join);
      } else if (pipeline->is_required()) {
        submit_pipeline(*pipeline);
        pipeline->source.elapsed += std::chrono::steady_clock::now() - start;
      }
      pipeline->release_inputs();
    }
  }

  /// A build side that is small enough is broadcast, and each task that probes it builds the table.
  void choose_join_strategy(hash_join_state& join) {
    run_statistics size;
    for (exchange_result const& each : exchange_results_) {
      if (each.id == get_exchange_id(plan_, join.build_store))
        size = {size.row_count + each.row_count, size.key_count + each.row_count,
                size.text_bytes + each.bytes};
    }
    join.set_strategy(
        run_, size.text_bytes <= settings_.broadcast_bytes && join.try_reserve_table(run_, size));
    request_.has_table.push_back(join.node.has_join_table);
  }

  void submit_pipeline(physical_pipeline& pipeline) {
    std::vector<std::string> tasks;
    std::vector<std::uint64_t> shuffled;
    std::vector<std::string> bounds;
    if (group_scan const* const merge = find_scan(plan_.group_scans, pipeline)) {
      for (run_store const* store : merge->stores)
        shuffled.push_back(get_exchange_id(plan_, *store));
      if (!pipeline.is_sequential())
        bounds = choose_task_bounds(exchange_results_, shuffled, settings_);
      for (std::size_t i = 0; i <= bounds.size(); ++i) tasks.push_back(pack(task_request{i}));
    } else if (file_scan* const scan = find_scan(plan_.file_scans, pipeline)) {
      tasks = plan_scan_tasks(*scan);
    } else {
      tasks.push_back(pack(task_request{}));
    }
    run_stage(tasks, shuffled, bounds, list_broadcasts(pipeline),
              [this](task_result& result) { add_result(result); });
  }

  /// The exchanges of the tables that `pipeline` probes.
  [[nodiscard]] std::vector<std::uint64_t> list_broadcasts(
      physical_pipeline const& pipeline) const {
    std::vector<std::uint64_t> exchanges;
    for (hash_join_state const& join : plan_.joins) {
      if (join.node.has_join_table && pipeline.purpose == physical_pipeline::role::emit &&
          (&pipeline == &join.held_pipeline ||
           pipeline.source.count_downstream(
               [&](operator_node const& node) { return &node == &join.node; }) != 0))
        exchanges.push_back(get_exchange_id(plan_, join.build_store));
    }
    return exchanges;
  }

  std::vector<std::string> plan_scan_tasks(file_scan& scan) {
    std::vector<input_descriptor> splits;
    std::uint64_t task_bytes = UINT64_MAX;
    if (scan.is_sequential()) {
      for (input const& each : scan.inputs) splits.push_back(input_descriptor::describe(each));
    } else {
      std::uint64_t total_bytes = 0;
      for (input const& each : scan.inputs) total_bytes += each.size.value_or(0);
      task_bytes = get_bytes_per_task(total_bytes, settings_);
      scan.with_splitter(run_, [&](input_splitter const& splitter) {
        splits = split_inputs(scan.inputs, splitter, task_bytes);
      });
    }
    if (splits.size() >= morsel_id::max_inputs)
      fail<io_error>("a source can have at most {} splits", morsel_id::max_inputs - 1);
    return assign_splits(splits, task_bytes);
  }

  std::vector<input_descriptor> split_inputs(std::vector<input> const& inputs,
                                             input_splitter const& splitter,
                                             std::uint64_t split_bytes) {
    // A smaller file is read sooner than a stage could scan it for boundaries.
    constexpr std::uint64_t min_scanned_bytes = 32 << 20;
    std::uint64_t const min_bytes =
        splitter.scan_boundaries ? std::min(min_scanned_bytes, settings_.task_bytes) : 0;
    std::vector<std::uint64_t> counts(inputs.size(), 1);
    for (std::size_t i = 0; splitter.can_split && i < inputs.size(); ++i) {
      if (splitter.can_split(inputs[i]) && inputs[i].size >= min_bytes)
        counts[i] = count_splits(inputs[i].size.value_or(0), split_bytes);
    }
    if (!splitter.scan_boundaries) return split_evenly(inputs, counts, 0);

    // A file's last split needs no boundary scan.
    std::vector<boundary_scan> const scans =
        scan_boundaries(split_evenly(inputs, counts, 1), split_bytes);
    std::span remaining = scans;
    std::vector<input_descriptor> splits;
    for (std::size_t index = 0; input const& each : inputs) {
      std::uint64_t const count = counts[index++] - 1;
      auto const chained = chain_boundary_scans(
          std::exchange(remaining, remaining.subspan(count)).first(count), each.size.value_or(0));
      for (input_split const& split : chained)
        splits.push_back(input_descriptor::describe(each, chained.size(), split));
    }
    return splits;
  }

  std::vector<boundary_scan> scan_boundaries(std::vector<input_descriptor> const& splits,
                                             std::uint64_t task_bytes) {
    std::vector<boundary_scan> scans;
    if (splits.empty()) return scans;
    request_.is_boundary_scan = 1;
    run_stage(assign_splits(splits, task_bytes), {}, {}, {}, [&](task_result& result) {
      for (boundary_scan const& each : result.boundary_scans) scans.push_back(each);
    });
    request_.is_boundary_scan = 0;
    return scans;
  }

  void add_result(task_result& result) {
    run_report const counts = unpack_report(result.report);
    run_.add_counts(counts);
    trap_limit_.add(counts.records_trapped + counts.rows_trapped, counts.trap_reasons,
                    run_.report());
    result.states.add_to(plan_.nodes, &request_.states);
    for (exchange_result& each : result.exchanges) {
      each.stage = stage_count_;
      exchange_results_.push_back(std::move(each));
    }
    for (written_file const& each : result.files)
      sink_outputs_.at(each.sink)->commit_file(each.partition, each.file.to_input());
  }

  [[nodiscard]] std::vector<stage_output> list_stage_outputs(
      std::vector<std::uint64_t> const& exchanges) const {
    std::vector<stage_output> outputs;
    for (std::uint64_t const id : exchanges) {
      for (std::uint64_t last_stage = UINT64_MAX; exchange_result const& each : exchange_results_) {
        if (each.id == id && std::exchange(last_stage, each.stage) != each.stage)
          outputs.push_back({each.stage, id});
      }
    }
    return outputs;
  }

  /// Calls `consume` with each task's result. The frame is read by Stage.java.
  void run_stage(std::vector<std::string> const& tasks, std::vector<std::uint64_t> const& shuffled,
                 std::vector<std::string> const& bounds,
                 std::vector<std::uint64_t> const& broadcast,
                 function_ref<void(task_result&)> consume) {
    request_.states = operator_states::capture(plan_.nodes);
    std::vector<std::uint64_t> build_exchanges;
    for (hash_join_state const& join : plan_.joins)
      build_exchanges.push_back(get_exchange_id(plan_, join.build_store));
    link_.send(
        spark_link::kind::stage,
        pack(plan_.pipelines[request_.pipeline_index]->source.name, pack(request_), tasks,
             list_stage_outputs(shuffled), bounds, list_stage_outputs(broadcast), build_exchanges));
    auto const response = link_.receive();
    if (response.type != spark_link::kind::results) fail<final_error>("{}", response.bytes);
    packet_reader read(response.bytes);
    for (auto remaining = read.next<std::uint64_t>(); remaining > 0; --remaining) {
      auto result = read.next<task_result>();
      consume(result);
    }
    ++stage_count_;
  }

  spark_link& link_;
  cluster_settings settings_;
  stage_request request_;
  trap_limit trap_limit_;
  std::vector<output*> sink_outputs_;
  std::uint64_t stage_count_ = 0;
  std::vector<exchange_result> exchange_results_;  ///< In the order of their stages.
};

}  // namespace sluice::detail
