#pragma once

#include <utility>

#include <sluice/exchange/run_output.hpp>
#include <sluice/exchange/run_store.hpp>
#include <sluice/exchange/spill_writer.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/make_as.hpp>

namespace sluice::detail {

SLUICE_INLINE run_output::run_output(run_store& store, worker_context& context)
    : store_(store), context_(context), reservation_(context.run.memory(), store.usage) {}

SLUICE_DEFAULTED run_output::~run_output() = default;

SLUICE_INLINE bool run_output::accepts_memory_runs() const { return !store_.get_writer_factory(); }

SLUICE_INLINE bool run_output::try_reserve(std::size_t bytes) {
  context_.run.throw_if_cancelled();
  return reservation_.try_reserve(bytes);
}

SLUICE_INLINE bool run_output::try_retain(std::size_t bytes) {
  reservation_.record_usage(0);  // Or the run would count twice.
  memory_budget& budget = context_.run.memory();
  return accepts_memory_runs() &&
         store_.retained.size() + bytes <= budget.get_max_retained() / store_.retention_divisor &&
         store_.retained.try_add(budget, bytes);
}

SLUICE_INLINE void run_output::retain(std::size_t bytes) {
  reservation_.record_usage(0);
  store_.retained.add(context_.run.memory(), bytes);
}

SLUICE_INLINE void run_output::add_run(std::unique_ptr<memory_run> run) {
  reservation_.release();
  store_.add_run(std::move(run));
}

SLUICE_INLINE void run_output::add_statistics(run_statistics const& statistics) {
  store_.add_statistics(statistics);
}

SLUICE_INLINE void* run_output::get_shared_state(function_ref<std::shared_ptr<void>()> make) {
  return store_.get_shared_state(make);
}

SLUICE_INLINE sorted_run_writer& run_output::get_writer() {
  if (!writer_)
    writer_ = accepts_memory_runs() ? make_as<sorted_run_writer, spill_writer>(store_, context_)
                                    : store_.get_writer_factory()(context_);
  return *writer_;
}

SLUICE_INLINE void run_output::finish_written_run() {
  get_writer().finish_run();
  reservation_.release();
}

}  // namespace sluice::detail
