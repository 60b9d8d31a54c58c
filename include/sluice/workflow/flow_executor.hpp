#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <fcntl.h>
#include <map>
#include <memory>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include <sluice/execution/executor.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/pipeline.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/run_options.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/execution/serial_time.hpp>
#include <sluice/operator/checkpoint.hpp>
#include <sluice/operator/checkpoint_file.hpp>
#include <sluice/operator/file_sink.hpp>
#include <sluice/operator/ordered_output.hpp>
#include <sluice/operator/scan.hpp>
#include <sluice/pipe/stage_list.hpp>
#include <sluice/plan/join_order.hpp>
#include <sluice/plan/physical_plan.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/support/interruptible_waits.hpp>
#include <sluice/tap/any_sink_tap.hpp>
#include <sluice/tap/built_output.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote_taps.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri_taps.hpp>
#include <sluice/workflow/fingerprint.hpp>
#include <sluice/workflow/flow_files.hpp>
#include <sluice/workflow/output_guard.hpp>
#include <sluice/workflow/tap_paths.hpp>
#include <sluice/workflow/trap_limit.hpp>
#include <sluice/workflow/trap_sink.hpp>

namespace sluice::detail {

/// Executes a physical plan in this process: it lists the sources, opens the sinks, runs the
/// pipelines in order, and commits. Other executors override the parts that they do differently.
class flow_executor {
 public:
  flow_executor(physical_plan& plan, run_options const& options, job_identity job = {})
      : plan_(plan), run_(options), job_(std::move(job)) {}
  flow_executor(flow_executor const&) = delete;
  flow_executor& operator=(flow_executor const&) = delete;
  virtual ~flow_executor() {
    for (physical_pipeline* pipeline : plan_.pipelines) pipeline->release_inputs();
  }

  /// The first part of `execute`, for a caller that must know the inputs beforehand.
  flow_files const& list_sources() {
    if (std::exchange(has_listed_, true)) return files_;
    interruptible_waits const waits(run_.termination().get_abort_token());
    for (file_scan* scan : plan_.file_scans) {
      std::vector<input> listed = list_inputs(*scan);
      if (std::ranges::any_of(scan->source.fields, names_other_columns))
        read_columns(*scan, listed);
      files_.add_source(*scan, listed);
      scan->source.input_version = combine_versions(listed);
      scan->set_inputs(std::move(listed), run_);
    }
    return files_;
  }

  /// Lets the run replace the sink at the absolute `path` even if its mode is `keep`.
  void allow_replacing(std::string path) { replaceable_paths_.push_back(std::move(path)); }

  run_report execute() {
    auto const start = std::chrono::steady_clock::now();
    try {
      serial_time::span const timed(run_.serial());
      interruptible_waits const waits(run_.termination().get_abort_token());
      list_sources();
      for (file_sink& sink : plan_.sinks)
        open_sink(sink.description.tap, sink.prepare_output(run_.options()));
      if (plan_.trap) open_trap(*plan_.trap);
      for (checkpoint_operator* checkpoint : plan_.checkpoints) open_checkpoint(*checkpoint);
      execute_pipelines();
      for (file_sink& sink : plan_.sinks) sink.flush();
      if (sees_all_records())
        check_trapped_share(plan_, run_.report(), uri_sinks_, !job_.name.empty());
      commit();
    } catch (error const&) {
      throw;
    } catch (std::bad_alloc const&) {
      std::throw_with_nested(
          error("the flow ran out of memory. Give it a lower limit, with --memory or "
                "run_options::memory"));
    } catch (...) {
      rethrow_at("in an operation");
    }
    run_report report = run_.report();
    for (operator_node const* node : plan_.nodes) report.steps.push_back(make_step_report(*node));
    report.elapsed = std::chrono::steady_clock::now() - start;
    report.serial = run_.serial().get_total();
    return report;
  }

 protected:
  physical_plan& plan_;
  run_context run_;

 private:
  virtual std::vector<input> list_inputs(file_scan const& scan) { return scan.tap.list_inputs(); }

  virtual void read_columns(file_scan& scan, std::vector<input>& listed) {
    scan.read_columns(listed, run_.options());
  }

  /// `open_tap` opens the sink called `name` itself.
  virtual std::unique_ptr<output> open_output(std::string const& /*name*/,
                                              output_request const& /*request*/,
                                              function_ref<std::unique_ptr<output>()> open_tap) {
    return open_tap();
  }

  virtual std::unique_ptr<checkpoint_writer> create_checkpoint(std::string const& path,
                                                               std::string const& header) {
    std::string const resolved = resolve_sink_path(path);
    files_.require_outside_sources({resolved});
    return std::make_unique<checkpoint_writer>(
        path, header, file_attributes{.is_private = files_.has_private_input(resolved)});
  }

  virtual void execute_pipelines() {
    for (physical_pipeline* pipeline : plan_.pipelines) {
      read_smaller_side_first(plan_, *pipeline, run_);
      execute_pipeline(*pipeline, run_);
    }
  }

  /// Whether the report counts all records of the flow.
  [[nodiscard]] virtual bool sees_all_records() const { return true; }

  [[nodiscard]] step_report make_step_report(operator_node const& node) const {
    step_report step{node.name, get_row_count(node), node.elapsed, node.usage.peak_memory,
                     node.usage.bytes_spilled};
    for (operator_node const* input : node.inputs)
      step.inputs.push_back(plan_.get_node_index(input));
    return step;
  }

  /// A union has no operator to count its rows.
  static std::uint64_t get_row_count(operator_node const& node) {
    return node.kind == operator_kind::union_all ? get_row_count(*node.consumers.front())
                                                 : node.row_count.load();
  }

  void open_sink(any_sink_tap const& tap, ordered_output& sink) {
    output_request& request = sink.request;
    request.temp = run_.options().temp;
    request.max_buffered_bytes = std::min<std::size_t>(run_.options().memory / 16, 32 << 20);
    request.thread_count = run_.options().threads;
    std::string commit_order;
    uri_sink uri;
    if (tap.get_uri() != nullptr) {
      uri = *tap.get_uri();
      request.attributes.job_name = job_.name;
      for (sink_path const& each : get_sink_paths(uri, request)) {
        files_.add_sink(each);
        std::string const& path = each.path;
        // Every job locks its sinks in the same order. A local rename seldom fails, so it is last.
        commit_order = (is_remote(path) ? "1" : "2") + path;
        if (uri.mode == sink_mode::keep &&
            std::count(replaceable_paths_.begin(), replaceable_paths_.end(), path) != 0)
          uri.mode = sink_mode::replace_all;
      }
      if (!request.is_trap) uri_sinks_.push_back(uri);
    }
    auto opened = open_output(tap.get_name(), request, [&] {
      return with_builder(
          tap.get_uri() != nullptr ? open_guarded(uri, request, job_) : tap.open_custom(request),
          request, true);
    });
    sink.target = outputs_.emplace(commit_order, std::move(opened))->second.get();
  }

  void open_trap(trap_settings const& settings) {
    uri_sink const tap{settings.uri, settings.mode};
    files_.require_trap_apart(tap);
    auto const paths = tap.get_paths();
    trap_ = std::make_unique<trap_sink>(run_, settings,
                                        !paths.empty() && files_.has_private_input(paths[0]));
    open_sink(any_sink_tap(tap), trap_->output);
    run_.set_trap(*trap_);
  }

  void open_checkpoint(checkpoint_operator& checkpoint) {
    std::vector<operator_node*> ancestors;
    checkpoint.source.append_with_ancestors(ancestors);
    auto const fingerprint =
        compute_fingerprint(ancestors, checkpoint.stage.version, job_.arguments);
    std::string const& path = checkpoint.stage.path;
    std::string const header = format_checkpoint_header(fingerprint.value_or("none"));
    if (has_checkpoint_header(path, header) && fingerprint) {
      checkpoint.reuse_file(file_descriptor::open(path, O_RDONLY), header.size());
    } else {
      checkpoint.write_file(create_checkpoint(path, header), header.size(),
                            fingerprint.has_value());
    }
  }

  void commit() {
    for (auto const& [order, each] : outputs_) each->finish();
    for (auto const& [order, each] : outputs_) each->prepare();
    run_.throw_if_cancelled();
    for (auto const& [order, each] : outputs_) each->commit();
  }

  job_identity job_;
  flow_files files_;
  bool has_listed_ = false;
  std::vector<std::string> replaceable_paths_;
  std::vector<uri_sink> uri_sinks_;
  std::unique_ptr<trap_sink> trap_;
  std::multimap<std::string, std::unique_ptr<output>> outputs_;
};

}  // namespace sluice::detail
