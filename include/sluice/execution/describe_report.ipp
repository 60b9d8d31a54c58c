#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/execution/describe_report.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE std::string describe_skipped_rows(run_report const& report) {
  std::string text;
  for (std::size_t reason = 0; reason < skip_reason_names.size(); ++reason) {
    if (std::uint64_t const count = report.skipped_by_reason[reason])
      text += format_message("{}{} {}", text.empty() ? "" : ", ", count, skip_reason_names[reason]);
  }
  return text;
}

inline std::string format_byte_count(std::uint64_t bytes) {
  if (bytes == 0) return "";
  constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; bytes >= 10'000 && unit + 1 < units.size(); ++unit) bytes = (bytes + 512) / 1024;
  return format_message("{} {}", bytes, units[unit]);
}

/// Prints a table of operators, each above its inputs. Only several inputs are indented.
class plan_tree_printer {
 public:
  explicit plan_tree_printer(std::span<step_report const> steps)
      : steps_(steps), is_printed_(steps.size()) {}

  /// Each operator follows its inputs in `steps`, so the last one that is not printed is a sink.
  std::string print() {
    add_line("rows", "time", "memory", "spilled", "operator");
    for (std::size_t index = steps_.size(); index-- > 0;) {
      if (!is_printed_[index]) add_subtree(index, "", "");
    }
    return std::move(text_);
  }

 private:
  void add_line(std::string_view rows, std::string_view time, std::string_view memory,
                std::string_view spilled, std::string_view label) {
    text_ += format_message("{:>12} {:>10} {:>9} {:>9}  {}\n", rows, time, memory, spilled, label);
  }

  /// `branch` goes before the operator, and `indent` before those below it.
  void add_subtree(std::size_t index, std::string const& branch, std::string const& indent) {
    if (is_printed_[index]) {
      add_line("", "", "", "", format_message("{}{}, as above", branch, index + 1));
      return;
    }
    is_printed_[index] = true;
    step_report const& step = steps_[index];
    add_line(format_message("{}", step.rows),
             step.elapsed.count() > 0
                 ? format_message("{} ms", static_cast<std::int64_t>(step.elapsed.count() * 1000))
                 : "",
             format_byte_count(step.peak_memory), format_byte_count(step.bytes_spilled),
             format_message("{}{}. {}", branch, index + 1, step.name));
    for (std::uint64_t const& input : step.inputs) {
      if (step.inputs.size() == 1) {
        add_subtree(input, indent, indent);
      } else if (&input == &step.inputs.back()) {
        add_subtree(input, indent + "└─ ", indent + "   ");
      } else {
        add_subtree(input, indent + "├─ ", indent + "│  ");
      }
    }
  }

  std::span<step_report const> steps_;
  std::vector<bool> is_printed_;
  std::string text_;
};

}  // namespace sluice::detail

namespace sluice {

SLUICE_INLINE std::string describe(run_report const& report) {
  using detail::format_message;
  auto const to_milliseconds = [](auto time) {
    return static_cast<std::int64_t>(time.count() * 1000);
  };
  std::string text =
      format_message("{} records read: {} passed on, {} skipped, {} trapped\n", report.records_read,
                     report.rows_read(), report.rows_skipped, report.records_trapped);
  text += format_message("{} rows written, {} bytes spilled, {} ms, with {} us of serial work\n",
                         report.rows_written, report.bytes_spilled, to_milliseconds(report.elapsed),
                         to_milliseconds(1000 * report.serial));
  if (report.rows_skipped != 0)
    text += format_message("skipped: {}\n", detail::describe_skipped_rows(report));
  for (auto const& [name, count] : report.counters)
    text += format_message("counter {}: {}\n", name, count);
  return text + detail::plan_tree_printer(report.steps).print();
}

}  // namespace sluice
