#pragma once

#include <sluice/plan/physical_plan.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/workflow/preview.hpp>
#include <sluice/workflow/preview_executor.hpp>

namespace sluice::detail {

SLUICE_INLINE std::string preview_plan(logical_plan const& flow, std::size_t row_count,
                                       run_options const& options) {
  physical_plan plan(flow);
  preview_executor executor(plan, options, row_count);
  executor.execute();
  return executor.format_tables();
}

}  // namespace sluice::detail
