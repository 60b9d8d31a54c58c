#pragma once

#include <cstddef>
#include <memory>

#include <sluice/exchange/memory_run.hpp>
#include <sluice/exchange/sorted_run_writer.hpp>
#include <sluice/execution/memory_budget.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/support/function_ref.hpp>

namespace sluice::detail {

class run_store;

/// One worker's way to put sorted runs into a `run_store`, within the memory budget.
class run_output {
 public:
  run_output(run_store& store, worker_context& context);
  run_output(run_output const&) = delete;
  run_output& operator=(run_output const&) = delete;
  ~run_output();

  /// Whether the store takes runs in memory at all.
  [[nodiscard]] bool accepts_memory_runs() const;

  /// Whether the run that is being built may take `bytes`. It throws if the flow is cancelled.
  [[nodiscard]] bool try_reserve(std::size_t bytes);

  /// Whether a finished run of `bytes` may stay in memory. If so, `add_run` must follow.
  [[nodiscard]] bool try_retain(std::size_t bytes);
  /// The same for a run that cannot be serialized.
  void retain(std::size_t bytes);
  void add_run(std::unique_ptr<memory_run> run);
  void add_statistics(run_statistics const& statistics);

  /// See `run_store::get_shared_state`.
  void* get_shared_state(function_ref<std::shared_ptr<void>()> make);

  sorted_run_writer& get_writer();
  /// Ends the writer's run, and releases the memory that was reserved for it.
  void finish_written_run();

 private:
  run_store& store_;
  worker_context& context_;
  memory_reservation reservation_;
  std::unique_ptr<sorted_run_writer> writer_;
};

}  // namespace sluice::detail
