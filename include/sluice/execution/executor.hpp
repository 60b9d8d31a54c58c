#pragma once

#include <cstddef>

#include <sluice/execution/pipeline.hpp>
#include <sluice/execution/run_context.hpp>

// Morsel-driven execution of pipelines on this machine's threads.
namespace sluice::detail {

/// Runs up to `max_workers` workers, until they have read all morsels of `pipeline` or it stops.
/// It throws the first failure in input order.
void run_workers(physical_pipeline const& pipeline, run_context& run, std::size_t max_workers,
                 worker_factory make_worker);

/// Executes `pipeline` if it is required, and then releases its inputs.
void execute_pipeline(physical_pipeline& pipeline, run_context& run);

}  // namespace sluice::detail
