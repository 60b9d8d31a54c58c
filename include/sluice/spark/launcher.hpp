#pragma once

#include <sluice/execution/run_options.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/workflow/run.hpp>

// Makes `run` use Spark when spark-submit has started the program.
namespace sluice::detail {

class physical_plan;
struct job_identity;

bool is_on_spark();

run_report execute_on_spark(physical_plan& plan, run_options const& options,
                            job_identity const& job);

inline external_executor const& installed_spark_executor =
    installed_executor = {is_on_spark, execute_on_spark};

}  // namespace sluice::detail
