#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include <sluice/execution/early_termination.hpp>
#include <sluice/execution/executor.hpp>
#include <sluice/execution/morsel.hpp>
#include <sluice/execution/morsel_turns.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/row_error_handlers.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/execution/serial_time.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/support/assert.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/support/interruptible_waits.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/support/threads.hpp>

namespace sluice::detail {

/// Claims the next morsel. In a pipeline that defers its errors, a failure to read stops it.
inline bool claim_next_morsel(pipeline_worker& worker, worker_context& context) {
  early_termination& termination = context.run.termination();
  // A worker's morsels come in input order, and a claim may block on a stream.
  if (termination.has_stopped_by(context.morsel)) return false;
  try {
    return worker.claim_morsel(context.morsel) && !termination.has_stopped_by(context.morsel);
  } catch (cancelled const&) {
    throw;
  } catch (error const& failure) {
    if (context.limit_turns != nullptr &&
        !context.limit_turns->wait_for_turn(context.morsel, termination))
      return false;
    if (!context.defers_fatal_errors) throw;
    row_error cause;
    cause.set_failure(failure);
    context.deferrer->defer(context.morsel, {context.source->name}, cause);
    termination.stop_at(context.morsel);
    return false;
  }
}

/// A stop may interrupt the reading, and then each flush of buffered rows in `end_morsel`.
inline void process_morsel(pipeline_worker& worker, worker_context& context) {
  std::optional<run_report> earlier_counts;
  if (context.limit_turns != nullptr) earlier_counts = context.counts;
  for (bool is_read = false, is_ended = false; !is_ended;) {
    try {
      if (!std::exchange(is_read, true)) worker.read_morsel(context.morsel);
      worker.end_morsel();
      is_ended = true;
    } catch (pipeline_stopped const&) {
      SLUICE_ASSERT(context.run.termination().has_stopped_by(context.morsel));
    }
  }
  if (earlier_counts && context.run.termination().has_stopped_before(context.morsel)) {
    earlier_counts->counters =
        std::move(context.counts.counters);  // Operations refer to its nodes.
    context.counts = *std::move(earlier_counts);
  }
  if (record_trap* const trap = context.run.get_trap();
      trap != nullptr && !context.defers_fatal_errors)
    trap->consume(context.morsel, context.trapped, true);
}

/// One worker's share of a pipeline. It calls `before_morsel` before each claim.
inline void run_worker(physical_pipeline const& pipeline, run_context& run,
                       worker_factory make_worker, morsel_turns* limit_turns,
                       function_ref<void()> before_morsel) {
  interruptible_waits const waits(run.termination().get_abort_token());
  worker_context context{
      .run = run,
      .source = &pipeline.source,
      .morsel = {.base = morsel_id::get_base(pipeline.index, run.get_input_offset())},
      .limit_turns = limit_turns};
  try {
    auto const worker = make_worker(context);
    for (before_morsel(); claim_next_morsel(*worker, context); before_morsel())
      process_morsel(*worker, context);
    if (run.termination().is_aborted()) return;
    context.morsel = morsel_id::after_all();
    worker->finish();
    run.add_counts(context.counts);
  } catch (cancelled const&) {  // An aborted wait throws this, so any other failure comes first.
    run.termination().fail_at(morsel_id::after_all());
  } catch (...) {
    run.termination().fail_at(context.morsel);
  }
}

SLUICE_INLINE void run_workers(physical_pipeline const& pipeline, run_context& run,
                               std::size_t max_workers, worker_factory make_worker) {
  std::size_t const worker_count = std::min<std::size_t>(run.options().threads, max_workers);
  std::size_t const breaker_count = pipeline.source.count_downstream(
      [](operator_node const& node) { return node.ends_pipeline(); });
  run.memory().begin_pipeline(worker_count *
                              (breaker_count + (pipeline.source.inputs.empty() ? 0 : 1)));
  run.termination().begin_pipeline();

  serial_time::span const parallel_time(run.serial(), max_workers == 1 ? 0 : -1);

  morsel_turns turns;
  morsel_turns* const limit_turns = pipeline.can_read_ahead() ? &turns : nullptr;
  // The calling thread works alone for as long as an operator needs its rows in order. Most limits
  // are reached in the first few morsels.
  constexpr std::size_t sequential_morsels = 4;
  std::size_t morsel_count = 0;
  std::vector<std::jthread> helpers;
  run_worker(pipeline, run, make_worker, limit_turns, [&] {
    bool const reads_ahead = limit_turns != nullptr && ++morsel_count > sequential_morsels;
    if (!helpers.empty() || worker_count == 1 || (pipeline.is_sequential() && !reads_ahead) ||
        !pipeline.is_required())
      return;
    while (helpers.size() + 1 < worker_count)
      helpers.push_back(
          try_start_thread([&] { run_worker(pipeline, run, make_worker, limit_turns, [] {}); }));
  });
  helpers.clear();

  run.throw_if_cancelled();
  run.termination().rethrow_failure();
  run.meter().end();
}

SLUICE_INLINE void execute_pipeline(physical_pipeline& pipeline, run_context& run) {
  if (!std::exchange(pipeline.has_run, true) && pipeline.is_required()) {
    auto const start = std::chrono::steady_clock::now();
    run_report const& report = run.report();
    std::uint64_t const earlier_record_count = report.get_data_record_count();
    std::uint64_t const earlier_trapped_count = report.records_trapped;
    pipeline.execute(run);
    pipeline.source.elapsed += std::chrono::steady_clock::now() - start;

    // A join's pipeline may trap records of its probe side, whose errors it has deferred.
    operator_node* const scan = &pipeline.source.find_source();
    std::uint64_t const record_count = report.get_data_record_count() - earlier_record_count;
    std::uint64_t const trapped_count = report.records_trapped - earlier_trapped_count;
    scan->record_count += record_count;
    scan->trapped_count += trapped_count;
    if (scan == &pipeline.source) scan->row_count += record_count - trapped_count;
  }
  pipeline.release_inputs();
}

}  // namespace sluice::detail
