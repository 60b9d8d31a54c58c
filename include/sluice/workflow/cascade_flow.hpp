#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/execution/run_options.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/operator/file_sink.hpp>
#include <sluice/operator/scan.hpp>
#include <sluice/plan/physical_plan.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/local/local_source.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote_taps.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri_taps.hpp>
#include <sluice/workflow/cascade_record.hpp>
#include <sluice/workflow/fingerprint.hpp>
#include <sluice/workflow/flow_executor.hpp>
#include <sluice/workflow/flow_files.hpp>
#include <sluice/workflow/tap_paths.hpp>

namespace sluice::detail {

/// One flow of a cascade, with the absolute paths that it reads and writes.
class cascade_flow {
 public:
  explicit cascade_flow(logical_plan const& flow) : flow_(flow) {
    physical_plan const plan(flow);
    for (file_scan const* scan : plan.file_scans) {
      for (source_path const& path : flow_files::get_paths(*scan)) sources.push_back(path);
    }
    for (file_sink const& sink : plan.sinks) {
      if (uri_sink const* const uri = sink.description.tap.get_uri()) {
        for (sink_path const& path : get_sink_paths(*uri, sink.make_request()))
          sinks.push_back(path);
      }
    }
  }

  [[nodiscard]] bool reads_from(cascade_flow const& other) const {
    return this != &other &&
           std::any_of(sources.begin(), sources.end(), [&](source_path const& source) {
             return std::any_of(other.sinks.begin(), other.sinks.end(), [&](sink_path const& sink) {
               return overlap(source.path, sink.path) || source.would_read(sink);
             });
           });
  }

  /// Runs the flow, unless its sinks are up to date.
  [[nodiscard]] std::optional<run_report> refresh(run_options const& options,
                                                  std::string const& version) const {
    physical_plan plan(flow_);
    flow_executor executor(plan, options);
    std::vector<listed_input> const& inputs = executor.list_sources().get_inputs();
    auto const fingerprint = compute_fingerprint(plan.nodes, version);
    std::vector<cascade_record> records;
    bool is_up_to_date = add_records(plan, records) && fingerprint;
    for (cascade_record const& record : records) {
      bool const is_unchanged = record.is_sink_unchanged();
      if (is_unchanged) executor.allow_replacing(record.get_sink());
      is_up_to_date = is_up_to_date && is_unchanged && record.has_fingerprint(fingerprint);
    }
    if (is_up_to_date) return std::nullopt;
    for (cascade_record const& record : records) record.require_new_inputs(inputs);
    run_report report = executor.execute();
    for (cascade_record const& record : records) record.store(fingerprint.value_or("none"), inputs);
    return report;
  }

  std::vector<source_path> sources;
  std::vector<sink_path> sinks;

 private:
  /// Adds the record of each sink and of the trap. Returns false if some sink cannot have one.
  static bool add_records(physical_plan const& plan, std::vector<cascade_record>& records) {
    bool is_complete = true;
    for (file_sink const& sink : plan.sinks) {
      uri_sink const* const uri = sink.description.tap.get_uri();
      auto const paths = uri != nullptr ? uri->get_paths() : std::vector<std::string>{};
      bool const is_updated = uri != nullptr && uri->mode == sink_mode::update;
      if (!paths.empty() && !is_remote(paths[0])) {
        records.emplace_back(paths[0], is_updated);
      } else if (!paths.empty() && is_updated) {
        fail<io_error>(
            "a cascade cannot tell which rows it has added to the remote sink {}. Run that flow on "
            "its own",
            paths[0]);
      } else {
        is_complete = false;
      }
    }
    if (plan.trap && !is_remote(plan.trap->uri)) {
      for (std::string const& path : uri_sink{plan.trap->uri}.get_paths())
        records.emplace_back(path, false);
    }
    return is_complete;
  }

  logical_plan flow_;
};

/// Each flow after those that it reads from. It throws if they share a sink, or form a cycle.
inline std::vector<cascade_flow const*> sort_flows(std::vector<cascade_flow> const& flows) {
  std::vector<cascade_flow const*> pending;
  std::vector<sink_path> sinks;
  for (cascade_flow const& flow : flows) {
    pending.push_back(&flow);
    for (sink_path const& sink : flow.sinks) {
      if (std::any_of(sinks.begin(), sinks.end(),
                      [&](sink_path const& other) { return overlap(sink.path, other.path); }))
        fail("two flows of the cascade write to {}", sink.path);
    }
    sinks.insert(sinks.end(), flow.sinks.begin(), flow.sinks.end());
  }
  std::vector<cascade_flow const*> sorted;
  while (!pending.empty()) {
    auto const ready = std::find_if(pending.begin(), pending.end(), [&](cascade_flow const* flow) {
      return std::none_of(pending.begin(), pending.end(),
                          [&](cascade_flow const* other) { return flow->reads_from(*other); });
    });
    if (ready == pending.end()) {
      std::vector<std::string_view> names;
      for (cascade_flow const* flow : pending) {
        for (sink_path const& sink : flow->sinks) names.emplace_back(sink.path);
      }
      fail("the cascade has a cycle among the flows that write {}", join_names(names));
    }
    sorted.push_back(*ready);
    pending.erase(ready);
  }
  return sorted;
}

}  // namespace sluice::detail
