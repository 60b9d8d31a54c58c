#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include <sluice/scheme/json/json_values.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/utf8.hpp>
#include <sluice/workflow/report_json.hpp>

namespace sluice::detail {

/// JSON must be UTF-8, which a file's name need not be. Each invalid sequence becomes a `?`.
inline std::string quote_for_json(std::string_view text) {
  text_buffer padded;
  for (std::string_view rest = text; !rest.empty();) {
    auto const [size, is_valid] = match_utf8_sequence(rest);
    padded.append(is_valid ? rest.substr(0, size) : "?");
    rest.remove_prefix(size);
  }
  padded.prepare(1);
  text_buffer quoted;
  write_json_string(padded.view(), quoted);
  return std::string(quoted.view());
}

/// The results of `format_item` for `items`, with commas between them.
std::string join_json(auto const& items, auto format_item) {
  std::string text;
  for (auto const& item : items) text.append(text.empty() ? "" : ",").append(format_item(item));
  return text;
}

inline std::int64_t count_microseconds(std::chrono::duration<double> time) {
  return std::chrono::duration_cast<std::chrono::microseconds>(time).count();
}

inline std::string format_step_as_json(step_report const& step) {
  return format_message(
      R"({{"name":{},"inputs":[{}],"rows":{},"elapsed_us":{},"peak_memory":{},"bytes_spilled":{}}})",
      quote_for_json(step.name),
      join_json(step.inputs, [](std::uint64_t index) { return format_message("{}", index); }),
      step.rows, count_microseconds(step.elapsed), step.peak_memory, step.bytes_spilled);
}

}  // namespace sluice::detail

namespace sluice {

SLUICE_INLINE std::string describe_as_json(run_report const& report) {
  using detail::format_message, detail::join_json, detail::quote_for_json;
  return format_message(
      R"({{"version":1,"records_read":{},"rows_skipped":{},"records_trapped":{},"rows_trapped":{},)"
      R"("rows_written":{},"bytes_spilled":{},"elapsed_us":{},"serial_us":{},"counters":{{{}}},"steps":[{}]}})",
      report.records_read, report.rows_skipped, report.records_trapped, report.rows_trapped,
      report.rows_written, report.bytes_spilled, detail::count_microseconds(report.elapsed),
      detail::count_microseconds(report.serial),
      join_json(report.counters,
                [](auto const& counter) {
                  return format_message("{}:{}", quote_for_json(counter.first), counter.second);
                }),
      join_json(report.steps, detail::format_step_as_json));
}

}  // namespace sluice
