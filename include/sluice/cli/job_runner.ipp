#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <string>
#include <string_view>
#include <unistd.h>
#include <utility>

#include <sluice/cli/command_line.hpp>
#include <sluice/cli/interrupt_watcher.hpp>
#include <sluice/cli/job_runner.hpp>
#include <sluice/cli/progress_bar.hpp>
#include <sluice/execution/describe_report.hpp>
#include <sluice/execution/progress.hpp>
#include <sluice/execution/run_options.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/pipe/trap.hpp>
#include <sluice/plan/explain.hpp>
#include <sluice/plan/physical_plan.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote_taps.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri.hpp>
#include <sluice/tap/uri_taps.hpp>
#include <sluice/workflow/output_guard.hpp>
#include <sluice/workflow/preview_executor.hpp>
#include <sluice/workflow/report_json.hpp>
#include <sluice/workflow/run.hpp>

namespace sluice::detail {

inline constexpr std::string_view last_is_output =
    "As the last name, it is OUTPUT. If it is an input, name an OUTPUT after it; if not, add "
    "--replace";

/// OUTPUT, unless `--output` names it or it is also an input. A link to an input does not count.
inline std::string get_guarded_output(command_line const& line) {
  auto const normalize = [](std::string const& uri) {
    if (is_remote(uri)) return normalize_remote_uri(uri);
    std::string const path = without_slash(to_local_path(uri));
    return with_slash(get_absolute_path(get_parent_directory(path))) + get_file_name(path);
  };
  if (!line.is_output_positional || line.output == "-") return {};
  bool const is_input =
      std::any_of(line.inputs.begin(), line.inputs.end(), [&](std::string const& uri) {
        return get_file_name(without_slash(uri)) == get_file_name(without_slash(line.output)) &&
               normalize(uri) == normalize(line.output);
      });
  return is_input ? "" : line.output;
}

/// A preview has no sink to reject an OUTPUT that exists, and would leave it unread without a word.
inline void reject_input_as_output(command_line const& line, job_identity const& job) {
  if (!line.is_output_positional || uri_sink{line.output}.get_paths().empty()) return;
  if (line.mode != sink_mode::keep) {
    if (!job.guarded_output.empty()) require_job_output({line.output}, job.name);
    return;
  }
  try {
    if (uri_source{{line.output}}.inputs().empty()) return;
  } catch (io_error const&) {
    return;
  }
  fail<usage_error>("{} exists. {}", line.output, last_is_output);
}

/// Headers, blank lines and filtered rows are expected. Any other skipped row may have been data.
inline void report_skipped_rows(std::string const& program, run_report const& report) {
  if (report.rows_skipped == report.get_skipped_count(skip_reason::blank) +
                                 report.get_skipped_count(skip_reason::header) +
                                 report.get_skipped_count(skip_reason::statistics))
    return;
  print_message(stderr, "{}: {} rows skipped: {}\n", program, report.rows_skipped,
                describe_skipped_rows(report));
}

/// The bar is for a person who waits, and would get in the way of rows on the same terminal.
inline run_report run_interactively(command_line const& line, physical_plan& plan,
                                    job_identity const& job) {
  interrupt_watcher const interrupts;
  progress_bar bar;
  run_options options = line.options;
  options.stop = interrupts.token();
  if (::isatty(STDERR_FILENO) == 1 && line.output != "-")
    options.on_progress = [&bar](progress const& now) { bar.draw(now); };
  try {
    return execute_anywhere(plan, options, job);
  } catch (sink_exists_error const& kept) {
    auto const is_named = [&](std::string const& uri) {
      return line.mode == sink_mode::keep && !uri.empty() &&
             uri_sink{uri}.get_paths() == uri_sink{kept.file()}.get_paths();
    };
    if (is_named(line.output))
      fail("{} exists, and is kept. {}", line.output,
           line.is_output_positional ? last_is_output : "To replace it, add --replace");
    if (is_named(line.trap))
      fail("the trap {} exists, and is kept. To replace it, add --replace", line.trap);
    throw;
  }
}

/// The flow's own trap may have the same URI as `--trap`.
inline void apply_trap_flags(command_line const& line, physical_plan& plan) {
  if (!line.trap.empty() && (!plan.trap || plan.trap->uri != line.trap))
    plan.add_trap({line.trap, line.mode, line.max_errors});
  if (!line.max_errors) return;
  if (!plan.trap) fail<usage_error>("--max-errors needs --trap");
  plan.trap->max_errors = line.max_errors;
}

inline void run_flow(std::string const& program, command_line const& line,
                     logical_plan const& flow) {
  if (line.prints_plan) {
    print_escaped(stdout, format_plan_as_text(flow));
    return;
  }
  physical_plan plan(flow);
  apply_trap_flags(line, plan);
  job_identity const job{program, get_guarded_output(line), line.result_arguments};
  run_report report;
  if (line.preview_rows != 0) {
    reject_input_as_output(line, job);
    preview_executor executor(plan, line.options, line.preview_rows);
    report = executor.execute();
    print_escaped(stdout, executor.format_tables());
  } else {
    report = run_interactively(line, plan, job);
  }
  report_skipped_rows(program, report);
  if (auto const& trap = plan.trap) {
    std::uint64_t const count = report.records_trapped + report.rows_trapped;
    print_message(stderr, "{}: {}{}{}{}\n", program, count, count == 1 ? " record" : " records",
                  line.preview_rows != 0 ? " of those read would be trapped in " : " trapped in ",
                  trap->uri);
    for (auto const& reason : report.trap_reasons) print_message(stderr, "  {}\n", reason);
    if (count > report.trap_reasons.size())
      print_message(stderr, "  and {} more\n", count - report.trap_reasons.size());
  }
  if (line.prints_stats) print_message(stderr, "{}", describe(report));
  if (line.prints_stats_as_json)
    static_cast<void>(std::fputs((describe_as_json(report) + "\n").c_str(), stderr));
}

/// A plan or a preview writes nothing. So if the job rejects its inputs, the last name may be one
/// too.
inline logical_plan make_flow_for(command_line& line, flow_maker const& make_flow) {
  try {
    return make_flow(job(line));
  } catch (input_arguments_error const&) {
    if ((line.preview_rows == 0 && !line.prints_plan) || !line.is_output_positional ||
        line.output == "-")
      throw;
  }
  line.inputs.push_back(std::exchange(line.output, "-"));
  line.is_output_positional = false;
  return make_flow(job(line));
}

SLUICE_INLINE job_usage const& get_default_usage() {
  static job_usage const usage;
  return usage;
}

SLUICE_INLINE int run_job(int argc, char const* const* argv, job_usage const& usage,
                          flow_maker const& make_flow) {
  std::string const program = argc > 0 ? get_file_name(argv[0]) : "job";
  std::string const synopsis = format_message("usage: {} [flags] {} OUTPUT", program, usage.inputs);
  try {
    command_line line = parse_command_line(argc, argv, usage);
    if (line.prints_help) {
      print_message(stdout, "{}\n{}", synopsis, format_help(usage));
    } else {
      logical_plan const flow = make_flow_for(line, make_flow);
      run_flow(program, line, flow);
    }
    return 0;
  } catch (usage_error const& wrong) {
    print_message(stderr, "{}: {}\n{} (see --help)\n", program, wrong.what(), synopsis);
    return 2;
  } catch (std::exception const& failure) {
    print_message(stderr, "{}: {}\n", program, failure.what());
    return 1;
  }
}

}  // namespace sluice::detail
