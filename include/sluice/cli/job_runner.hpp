#pragma once

#include <sluice/cli/job.hpp>
#include <sluice/cli/job_flag.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/support/function_ref.hpp>

// What a job's `main` does, whatever the type of its flow.

namespace sluice::detail {

/// That of a job that adds nothing to the command line.
job_usage const& get_default_usage();

using flow_maker = function_ref<logical_plan(job const&)>;

int run_job(int argc, char const* const* argv, job_usage const& usage, flow_maker const& make_flow);

}  // namespace sluice::detail
