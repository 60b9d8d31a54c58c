#pragma once

#include <sluice/plan/physical_plan.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/workflow/flow_executor.hpp>
#include <sluice/workflow/output_guard.hpp>
#include <sluice/workflow/run.hpp>

namespace sluice::detail {

SLUICE_INLINE run_report execute_anywhere(physical_plan& plan, run_options const& options,
                                          job_identity const& job) {
  return installed_executor.is_active() ? installed_executor.execute(plan, options, job)
                                        : flow_executor(plan, options, job).execute();
}

SLUICE_INLINE run_report run_plan(logical_plan const& flow, run_options const& options) {
  physical_plan plan(flow);
  return execute_anywhere(plan, options, {});
}

}  // namespace sluice::detail
