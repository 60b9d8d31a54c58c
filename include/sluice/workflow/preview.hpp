#pragma once

#include <cstddef>
#include <string>

#include <sluice/execution/run_options.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/plan/planner.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice {
namespace detail {

std::string preview_plan(logical_plan const& flow, std::size_t row_count,
                         run_options const& options);

}  // namespace detail

/// The first rows of a pipe that has a source, or of each sink of a flow, as a table for people to
/// read. It reads only as much as it must, and writes nothing.
template <pipe_part Pipe>
std::string preview(Pipe const& pipe, std::size_t rows = 10, run_options const& options = {}) {
  if constexpr (detail::is_schema<detail::ending<Pipe>>) {
    return preview(pipe | sink("-"), rows, options);
  } else {
    return detail::preview_plan(detail::make_logical_plan(pipe), rows, options);
  }
}

}  // namespace sluice
