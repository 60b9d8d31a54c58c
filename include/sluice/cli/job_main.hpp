#pragma once

#include <array>
#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

#include <sluice/cli/job.hpp>
#include <sluice/cli/job_flag.hpp>
#include <sluice/cli/job_runner.hpp>
#include <sluice/pipe/branch.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/plan/planner.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/support/error.hpp>

namespace sluice {
namespace detail {

namespace diagnostic {
template <class Pipe>
struct pipe_with_taps : check_error {
  static constexpr std::string get_message() {
    return "job_main adds the source and the sink to a pipe. To choose them, give it a function "
           "that takes a job const& and returns the whole flow.";
  }
};
}  // namespace diagnostic

/// Gives the diagnostic in `arguments.source() | pipe | arguments.sink()` without reporting it,
/// which from so deep in `job_main` would take a compiler many lines.
template <class Pipe>
constexpr auto check_job_pipe() {
  using lines = decltype(make_pipeline(std::declval<job>().source()));
  if constexpr (is_invalid<Pipe const&>) {
    return accepted{};
  } else if constexpr (has_source<pipeline_of<Pipe>>) {
    return diagnostic::pipe_with_taps<Pipe>{};
  } else {
    using result = decltype(validate_pipeline(
        join_stages(std::declval<lines>(), std::declval<pipeline_of<Pipe>>(), {})));
    return std::conditional_t<std::is_same_v<result, after_sink>, diagnostic::pipe_with_taps<Pipe>,
                              result>{};
  }
}

/// The diagnostic of a job in any of its forms, if it has one.
template <class Job>
constexpr auto check_job() {
  if constexpr (std::invocable<std::decay_t<Job>&, job const&>) {
    return std::type_identity<check_ending<std::invoke_result_t<std::decay_t<Job>&, job const&>>>{};
  } else if constexpr (pipe_part<Job>) {
    return std::type_identity<decltype(check_job_pipe<Job>())>{};
  } else {
    return check_job<decltype(Job::make_flow)>();
  }
}

template <class Job>
using job_check = typename decltype(check_job<Job>())::type;

/// A function that returns no flow has been reported.
template <class MakeFlow>
logical_plan plan_job([[maybe_unused]] MakeFlow& make_flow, [[maybe_unused]] job const& arguments) {
  if constexpr (pipe_part<std::remove_cvref_t<std::invoke_result_t<MakeFlow&, job const&>>>) {
    return make_logical_plan(make_flow(arguments));
  } else {
    return {};
  }
}

}  // namespace detail

/// The whole of a job's `main`: reads `[flags] INPUT… OUTPUT`, runs the flow that `make_flow(job)`
/// returns, prints any error, and returns the exit status.
template <std::invocable<job const&> MakeFlow>
int job_main(int argc, char const* const* argv, job_usage const& usage, MakeFlow make_flow) {
  detail::report_error<detail::job_check<MakeFlow>>();
  return detail::run_job(argc, argv, usage, [&](job const& arguments) {
    return detail::plan_job(make_flow, arguments);
  });
}

/// The same for a program of several jobs, each named by its first argument:
/// `job_main(argc, argv, named_job("daily", make_flow), …)`.
template <class... MakeFlows>
  requires(sizeof...(MakeFlows) > 0)
int job_main(int argc, char const* const* argv, job_usage usage,
             named_job<MakeFlows> const&... jobs) {
  (detail::report_error<detail::job_check<MakeFlows>>(), ...);
  std::array const names{jobs.name...};
  usage.inputs.insert(0, "JOB ");
  usage.about += (usage.about.empty() ? "JOB is one of " : "\nJOB is one of ") +
                 detail::join_names(names) + ".";
  return detail::run_job(argc, argv, usage, [&](job const& arguments) {
    detail::logical_plan flow;
    auto const try_job = [&](auto const& each) {
      bool const is_named = arguments.inputs().size() > 1 && arguments.inputs()[0] == each.name;
      if (is_named) flow = detail::plan_job(each.make_flow, arguments.without_first_input());
      return is_named;
    };
    if ((try_job(jobs) || ...)) return flow;
    detail::fail<detail::input_arguments_error>("before the inputs, name one of the jobs {}",
                                                detail::join_names(names));
  });
}

/// The same, for a pipe from lines of text to tab-separated output.
template <pipe_part Pipe>
  requires(!std::invocable<Pipe, job const&>)
int job_main([[maybe_unused]] int argc, [[maybe_unused]] char const* const* argv,
             [[maybe_unused]] job_usage const& usage, [[maybe_unused]] Pipe const& pipe) {
  if constexpr (detail::is_error(detail::job_check<Pipe>{})) {
    detail::report_error<detail::job_check<Pipe>>();
    return 1;
  } else {
    return job_main(argc, argv, usage, [&] [[gnu::cold]] (job const& arguments) {
      return arguments.source() | pipe | arguments.sink();
    });
  }
}

/// Any of these, for a job that adds nothing to the command line.
template <class First, class... Rest>
  requires(!std::same_as<First, job_usage>)
int job_main(int argc, char const* const* argv, First const& first, Rest const&... rest) {
  detail::report_error<detail::job_check<First>>();
  (detail::report_error<detail::job_check<Rest>>(), ...);
  return job_main(argc, argv, detail::get_default_usage(), first, rest...);
}

}  // namespace sluice
