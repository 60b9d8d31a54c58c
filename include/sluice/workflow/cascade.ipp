#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>

#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/workflow/cascade.hpp>
#include <sluice/workflow/cascade_flow.hpp>
#include <sluice/workflow/run.hpp>

namespace sluice {

SLUICE_INLINE std::vector<std::optional<run_report>> run(cascade const& all,
                                                         run_options const& options) {
  using namespace detail;
  if (installed_executor.is_active())
    fail("a cascade cannot run on Spark. Run its flows one by one");
  std::vector<cascade_flow> const flows(all.flows_.begin(), all.flows_.end());
  std::vector<std::optional<run_report>> reports(flows.size());
  std::vector<cascade_flow const*> failed;
  std::exception_ptr first_failure;
  for (cascade_flow const* flow : sort_flows(flows)) {
    if (std::any_of(failed.begin(), failed.end(),
                    [&](cascade_flow const* other) { return flow->reads_from(*other); })) {
      failed.push_back(flow);
      continue;
    }
    try {
      reports[static_cast<std::size_t>(flow - flows.data())] = flow->refresh(options, all.version_);
    } catch (error const&) {
      if (!first_failure) first_failure = std::current_exception();
      failed.push_back(flow);
    }
  }
  if (first_failure) std::rethrow_exception(first_failure);
  return reports;
}

}  // namespace sluice
