#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <getopt.h>
#include <string_view>

#include <sluice/cli/command_line.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/number/decimal_text.hpp>
#include <sluice/value/traits.hpp>

namespace sluice::detail {

inline unsigned parse_threads(std::string_view text) {
  auto const count = value_traits<unsigned>::parse(text);
  if (!count || *count < 1 || *count > run_options::max_threads) {
    fail<usage_error>("--threads takes a number from 1 to {}, not {}", run_options::max_threads,
                      excerpt(text));
  }
  return *count;
}

inline std::uint64_t parse_max_errors(std::string_view text) {
  auto const count = value_traits<std::uint64_t>::parse(text);
  if (!count) fail<usage_error>("--max-errors takes a number of records, not {}", excerpt(text));
  return *count;
}

inline void set_mode(command_line& line, sink_mode mode) {
  if (line.mode != sink_mode::keep && line.mode != mode)
    fail<usage_error>(
        "give only one of --replace, --replace-partitions, --replace-all and --update");
  line.mode = mode;
}

/// A number of bytes, or of K, M, G or T, which are powers of 1024.
inline std::size_t parse_size(std::string_view text) {
  std::size_t const digits = std::min(text.find_first_not_of("0123456789."), text.size());
  auto const number = value_traits<decimal<3>>::parse(text.substr(0, digits));
  std::string_view unit = text.substr(digits);
  std::size_t const power = unit.empty() ? 0 : std::string_view("kmgt").find(lower(unit[0])) + 1;
  unit.remove_prefix(power == 0 ? 0 : 1);
  uint128 const bytes = number ? (static_cast<uint128>(number->units()) << (10 * power)) / 1000 : 0;
  if ((!unit.empty() && !equal_ignoring_case(unit, "b") && !equal_ignoring_case(unit, "ib")) ||
      bytes < 1 << 20 || bytes > SIZE_MAX) {
    fail<usage_error>("--memory takes a size of 1M or more, such as 256M or 4G, not {}",
                      excerpt(text));
  }
  return static_cast<std::size_t>(bytes);
}

/// Only a flag that can change the result is part of a fingerprint.
enum class flag_effect : std::uint8_t { result, execution };

/// A flag of every job, or a view of one of a job's own.
struct flag_view {
  char const* name;
  std::string_view value_name;
  std::string_view help;
  void (*apply)(command_line& line, std::string_view value) = nullptr;
  bool is_overridable = false;  ///< A job's own flag of this name overrides it.
  flag_effect effect = flag_effect::result;
};

inline constexpr std::array standard_flags{
    flag_view{"threads", "N", "use N worker threads (default: one for each processor)",
              [](auto& line, auto count) { line.options.threads = parse_threads(count); }, false,
              flag_effect::execution},
    flag_view{"memory", "SIZE",
              "spill to disk past SIZE, such as 256M or 4G (default: half of the machine's)",
              [](auto& line, auto size) { line.options.memory = parse_size(size); }, false,
              flag_effect::execution},
    flag_view{"temp", "DIR", "put spill files in DIR (default: $TMPDIR, /tmp or /var/tmp)",
              [](auto& line, auto directory) { line.options.temp = directory; }, false,
              flag_effect::execution},
    flag_view{"replace", "", "replace OUTPUT if it exists, once the job has succeeded",
              [](auto& line, auto) { set_mode(line, sink_mode::replace); }, false,
              flag_effect::execution},
    flag_view{"replace-partitions", "", "replace, and keep old partitions that get no rows",
              [](auto& line, auto) { set_mode(line, sink_mode::replace_partitions); }, true,
              flag_effect::execution},
    flag_view{"replace-all", "", "replace, and remove old partitions that get no rows",
              [](auto& line, auto) { set_mode(line, sink_mode::replace_all); }, true,
              flag_effect::execution},
    flag_view{"update", "", "add the rows to OUTPUT",
              [](auto& line, auto) { set_mode(line, sink_mode::update); }, true},
    flag_view{"output", "FILE",
              "write to FILE, even if this job did not make it; all other names are inputs",
              [](auto& line, auto file) {
                line.output = file;
                line.is_output_positional = false;
              },
              true},
    flag_view{"trap", "FILE", "put bad records in FILE, and go on",
              [](auto& line, auto file) { line.trap = file; }},
    flag_view{"max-errors", "N", "fail past N trapped records (default: half of the records)",
              [](auto& line, auto count) { line.max_errors = parse_max_errors(count); }, true},
    flag_view{"preview", "", "print the first 10 rows as a table, and write nothing",
              [](auto& line, auto) { line.preview_rows = 10; }},
    flag_view{"explain", "", "print the job's plan, and do not run it",
              [](auto& line, auto) { line.prints_plan = true; }},
    flag_view{"stats", "", "print each operator's rows, time and memory to standard error",
              [](auto& line, auto) { line.prints_stats = true; }, false, flag_effect::execution},
    flag_view{"stats-json", "", "print the same as JSON, on the last line of standard error",
              [](auto& line, auto) { line.prints_stats_as_json = true; }, true,
              flag_effect::execution},
    flag_view{"help", "", "show this help", [](auto& line, auto) { line.prints_help = true; }}};

inline std::size_t flag_count(job_usage const& usage) {
  return usage.flags.size() + standard_flags.size();
}

/// A job's own flags come first.
inline flag_view flag_at(job_usage const& usage, std::size_t index) {
  if (index >= usage.flags.size()) return standard_flags[index - usage.flags.size()];
  job_flag const& own = usage.flags[index];
  return {own.name.c_str(), own.value_name, own.help};
}

inline bool is_overridden(job_usage const& usage, flag_view const& flag) {
  return flag.is_overridable &&
         std::any_of(usage.flags.begin(), usage.flags.end(),
                     [&](job_flag const& own) { return own.name == flag.name; });
}

/// The flags as getopt takes them. Each one's code is its index plus `first_code`.
inline std::vector<::option> getopt_flags(job_usage const& usage, int first_code) {
  std::vector<::option> known(flag_count(usage) + 1);
  for (std::size_t i = 0; i < flag_count(usage); ++i) {
    flag_view const flag = flag_at(usage, i);
    std::string_view const name = flag.name;
    bool is_taken = false;
    for (std::size_t earlier = 0; earlier < i; ++earlier) is_taken |= name == known[earlier].name;
    if (name.empty() || name[0] == '-' || (is_taken && !flag.is_overridable))
      fail("a flag needs a name of its own, without dashes before it, unlike {}", excerpt(name));
    known[i] = {flag.name, flag.value_name.empty() ? no_argument : required_argument, nullptr,
                first_code + static_cast<int>(i)};
  }
  return known;
}

SLUICE_INLINE std::string format_help(job_usage const& usage) {
  std::string text =
      format_message("{}{}", usage.about.empty() ? "" : "\n" + usage.about + "\n", R"(
An input is a file, a directory, a quoted glob, or - for standard input.
OUTPUT is a file, a directory of parts if it ends in /, or - for standard output.
)");
  if (std::ranges::contains(usage.flags, duration_value_name, &job_flag::value_name))
    text +=
        format_message("A {} is a number in the flag's unit, or has its own, as 90s does: {}.\n",
                       duration_value_name, duration_unit_list);
  text += '\n';
  for (std::size_t i = 0; i < flag_count(usage); ++i) {
    flag_view const flag = flag_at(usage, i);
    if (is_overridden(usage, flag)) continue;
    std::string start = format_message("  --{} {}  ", flag.name, flag.value_name);
    text += format_message(
        "{}{}\n", start.append(std::max<std::size_t>(start.size(), 25) - start.size(), ' '),
        flag.help);
  }
  return text +
         "\nThe exit status is 0 on success, 1 if the job fails, and 2 for a wrong command line.\n";
}

inline void add_result_argument(command_line& line, std::string_view argument) {
  line.result_arguments.append(1, '\0').append(argument);
}

inline void use_last_as_output(command_line& line) {
  if (line.inputs.size() == 1 && (line.preview_rows != 0 || line.prints_plan))
    line.inputs.emplace_back("-");
  if (line.inputs.size() < 2) fail<usage_error>("an INPUT and an OUTPUT are needed");
  line.output = line.inputs.back();
  line.inputs.pop_back();
}

SLUICE_INLINE command_line parse_command_line(int argc, char const* const* argv,
                                              job_usage const& usage) {
  constexpr int first_flag = 256;
  command_line line;
  std::vector<::option> const known = getopt_flags(usage, first_flag);
  ::optind = 0;
  // The leading `-` has operands returned in place, so `argv` is never written to.
  auto const next = [&] {
    return ::getopt_long(argc, const_cast<char* const*>(argv), "-:h", known.data(), nullptr);
  };
  for (int code = next(); code != -1 && !line.prints_help; code = next()) {
    std::string_view const word = argv[::optind - 1];
    if (code >= first_flag) {
      auto const index = static_cast<std::size_t>(code - first_flag);
      std::string_view const value = ::optarg != nullptr ? ::optarg : "";
      flag_view const flag = flag_at(usage, index);
      if (flag.effect == flag_effect::result)
        add_result_argument(line, format_message("--{}={}", flag.name, value));
      if (index < usage.flags.size()) {
        usage.flags[index].apply(value);
      } else {
        flag.apply(line, value);
      }
    } else if (code == 1) {
      line.inputs.emplace_back(::optarg);
    } else if (code == ':') {
      fail<usage_error>("{} needs a value", word);
    } else if (line.prints_help = code == 'h'; !line.prints_help) {
      fail<usage_error>("unknown flag {}", word.starts_with("--")
                                               ? std::string(word)
                                               : std::string{'-', static_cast<char>(::optopt)});
    }
  }
  if (line.prints_help) return line;
  for (int i = ::optind; i < argc; ++i) line.inputs.emplace_back(argv[i]);
  for (std::string const& name : line.inputs) add_result_argument(line, name);
  if (line.is_output_positional) use_last_as_output(line);
  if (line.inputs.empty()) fail<usage_error>("an INPUT is needed");
  return line;
}

}  // namespace sluice::detail
