#pragma once

#include <string>

#include <sluice/execution/run_report.hpp>

namespace sluice {
namespace detail {

/// The skipped rows by reason, such as `1 header, 2 title`.
std::string describe_skipped_rows(run_report const& report);

}  // namespace detail

/// A report as text: the counts, the counters, and a tree of the operators with their rows, time,
/// peak memory and spilled bytes.
std::string describe(run_report const& report);

}  // namespace sluice
