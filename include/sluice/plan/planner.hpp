#pragma once

#include <string>
#include <type_traits>
#include <utility>

#include <sluice/pipe/branch.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/stage_list.hpp>
#include <sluice/plan/lower_grouping.hpp>
#include <sluice/plan/lower_joins.hpp>
#include <sluice/plan/lower_streaming.hpp>
#include <sluice/plan/lower_taps.hpp>
#include <sluice/plan/lowering.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/schema/diagnostics.hpp>

namespace sluice::detail {

namespace diagnostic {
template <class Flow>
struct incomplete_flow : check_error {
  static constexpr std::string get_message() {
    return "run needs a flow from a source to a sink. collect needs a source and no sink.";
  }
};

template <class Result>
struct no_flow_returned : check_error {
  static constexpr std::string get_message() {
    return "the function of a job must return its flow, which job_main then runs.";
  }
};
}  // namespace diagnostic

template <pipe_part Part>
auto deduce_ending(std::type_identity<Part>)
    -> decltype(validate_pipeline(as_pipeline(std::declval<Part const&>())));
template <class Other>
diagnostic::no_flow_returned<Other> deduce_ending(std::type_identity<Other>)
  requires(!pipe_part<Other>);

/// What a pipeline ends with: a schema, `after_sink`, `before_source` if it has no source, or a
/// diagnostic.
template <class Part>
using ending = decltype(deduce_ending(std::type_identity<std::remove_cvref_t<Part>>{}));

/// Why a pipe does not end as `Expected`, unless it does or that has been reported.
template <class Part, class Expected = after_sink>
using check_ending =
    std::conditional_t<is_error(ending<Part>{}) || std::is_same_v<ending<Part>, Expected> ||
                           std::is_same_v<ending<Part>, invalid_pipeline>,
                       ending<Part>, diagnostic::incomplete_flow<std::remove_cvref_t<Part>>>;

template <class Pipeline>
[[gnu::cold]] void lower_flow(plan_builder& plan, stage_list const& stages) {
  lower_pipe<before_source>(plan, nullptr, Pipeline{{}, stages});
}

/// The plan of a whole flow. Anything else is reported.
template <class Flow>
logical_plan make_logical_plan([[maybe_unused]] Flow const& flow) {
  if constexpr (std::is_same_v<ending<Flow>, after_sink>) {
    return {as_pipeline(flow).stages, lower_flow<pipeline_of<Flow>>};
  } else {
    report_error<check_ending<Flow>>();
    return {};
  }
}

}  // namespace sluice::detail
