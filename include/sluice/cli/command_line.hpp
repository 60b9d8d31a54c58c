#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sluice/cli/job_flag.hpp>
#include <sluice/execution/run_options.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice {

namespace detail {

struct command_line {
  std::vector<std::string> inputs;
  std::string output;
  bool is_output_positional = true;
  sink_mode mode = sink_mode::keep;
  run_options options;
  std::string trap;
  std::optional<std::uint64_t> max_errors;
  std::size_t preview_rows = 0;
  bool prints_plan = false;
  bool prints_stats = false;
  bool prints_stats_as_json = false;
  bool prints_help = false;
  std::string result_arguments;  ///< See `job_identity::arguments`.
};

std::string format_help(job_usage const& usage);

command_line parse_command_line(int argc, char const* const* argv, job_usage const& usage);

}  // namespace detail
}  // namespace sluice
