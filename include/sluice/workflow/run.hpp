#pragma once

#include <sluice/execution/run_options.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/plan/planner.hpp>

namespace sluice {
namespace detail {

class physical_plan;
struct job_identity;

/// An executor that takes over when the process has been started for it.
struct external_executor {
  bool (*is_active)() = [] { return false; };
  run_report (*execute)(physical_plan& plan, run_options const& options,
                        job_identity const& job) = nullptr;
};

/// Set once, before `main`, by spark/launcher.hpp.
inline constinit external_executor installed_executor;

/// Executes `plan` on the installed executor if that is active, and otherwise in this process.
run_report execute_anywhere(physical_plan& plan, run_options const& options,
                            job_identity const& job);

run_report run_plan(logical_plan const& flow, run_options const& options);

}  // namespace detail

/// Runs a flow to its end and commits its sinks. If it throws `sluice::error`, they are as they
/// were.
template <pipe_part Flow>
run_report run(Flow const& flow, run_options const& options = {}) {
  detail::report_error<detail::check_ending<Flow>>();
  return detail::run_plan(detail::make_logical_plan(flow), options);
}

}  // namespace sluice
