#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/plan/physical_plan.hpp>
#include <sluice/spark/coordinator.hpp>
#include <sluice/spark/launcher.hpp>
#include <sluice/spark/messages.hpp>
#include <sluice/spark/packet.hpp>
#include <sluice/spark/spark_link.hpp>
#include <sluice/spark/task.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/workflow/output_guard.hpp>

namespace sluice::detail {

/// A task's memory is outside Spark's own accounting, so its default is modest.
inline constexpr std::size_t default_task_memory = std::size_t{512} << 20;

inline run_report run_as_coordinator(spark_link& link, physical_plan& plan, run_options options,
                                     job_identity const& job) {
  static std::mutex mutex;
  static std::vector<std::string> earlier_reports;
  static bool has_failed = false;
  std::scoped_lock const lock(mutex);
  if (std::exchange(has_failed, true))
    fail("on Spark, a program cannot run a flow after one has failed");

  link.send(spark_link::kind::hello, {});
  std::string_view const hello = link.receive().bytes;
  if (packet_reader(hello).next<std::uint64_t>() != spark_link::protocol)
    fail("this job and sluice-spark.jar are from different releases of Sluice");
  auto const settings = unpack<cluster_settings>(hello);
  if (options.threads == 0) options.threads = static_cast<unsigned>(settings.task_threads);
  if (options.memory == 0) options.memory = options.threads * default_task_memory;

  run_report report =
      spark_coordinator(plan, options, job, link, settings, earlier_reports).execute();
  earlier_reports.push_back(pack_report(report));
  has_failed = false;
  return report;
}

/// It returns only for the program's earlier runs. The rest of the program runs on the driver.
inline run_report run_as_task(spark_link& link, physical_plan& plan, run_options options,
                              job_identity const& job) {
  static auto const stage = unpack<stage_request>(link.receive().bytes);
  static auto const request = unpack<task_request>(link.receive().bytes);
  static std::size_t run_count = 0;
  if (run_count < stage.earlier_reports.size())
    return unpack_report(stage.earlier_reports[run_count++]);

  int status = 0;
  try {
    options.threads = static_cast<unsigned>(stage.threads);
    options.memory = stage.memory;
    link.send(spark_link::kind::result,
              pack(spark_task(plan, options, job, link, stage, request).run()));
  } catch (std::exception const& failure) {
    link.send(spark_link::kind::failure, failure.what());
    status = 1;
  }
  static_cast<void>(std::fflush(nullptr));
  std::_Exit(status);
}

SLUICE_INLINE bool is_on_spark() { return spark_link::find() != nullptr; }

SLUICE_INLINE run_report execute_on_spark(physical_plan& plan, run_options const& options,
                                          job_identity const& job) {
  spark_link& link = *spark_link::find();
  return link.is_task() ? run_as_task(link, plan, options, job)
                        : run_as_coordinator(link, plan, options, job);
}

}  // namespace sluice::detail
