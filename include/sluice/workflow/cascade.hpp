#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <sluice/execution/run_options.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/plan/planner.hpp>

namespace sluice {
class cascade;

std::vector<std::optional<run_report>> run(cascade const& all, run_options const& options = {});

/// Flows that depend on one another's files.
class cascade {
 public:
  template <pipe_part... Flows>
  explicit cascade(Flows const&... flows) {
    (add(flows), ...);
  }

  template <pipe_part Flow>
  cascade& add(Flow const& flow) {
    flows_.push_back(detail::make_logical_plan(flow));
    return *this;
  }

  /// Stands for what the flows depend on beside their files and arguments. A flow with state of the
  /// user's own, such as a lambda's captures, is skipped only under a version.
  cascade& version(std::string text) {
    version_ = std::move(text);
    return *this;
  }

  /// Runs each flow after those whose sinks it reads. A flow is skipped, and has no report, if its
  /// sinks are as a cascade left them and its program, arguments and source files are the same. A
  /// sink that a cascade wrote is replaced. A failure holds back the flows that depend on it, and
  /// is thrown once the others are done. The reports are in the order in which the flows were
  /// added.
  friend std::vector<std::optional<run_report>> run(cascade const& all, run_options const& options);

 private:
  std::vector<detail::logical_plan> flows_;
  std::string version_;
};

}  // namespace sluice
