#pragma once

#include <string>

#include <sluice/execution/run_report.hpp>

namespace sluice {

/// A report as a JSON object on one line. Times are in microseconds.
std::string describe_as_json(run_report const& report);

}  // namespace sluice
