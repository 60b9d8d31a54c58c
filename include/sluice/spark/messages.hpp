#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/scheme/input_splitter.hpp>
#include <sluice/spark/packet.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/workflow/fingerprint.hpp>

// What the coordinator and its tasks send each other. Flags are numbers too.
namespace sluice::detail {

/// The driver's settings.
struct cluster_settings {
  std::uint64_t protocol = 0;
  std::uint64_t slots = 0;  ///< How many tasks can run at once.
  std::uint64_t task_threads = 0;
  std::uint64_t task_bytes = 0;
  std::uint64_t broadcast_bytes = 0;
  std::uint64_t is_cluster_deploy_mode = 0;

  void members(auto& visit) {
    visit(protocol, slots, task_threads, task_bytes, broadcast_bytes, is_cluster_deploy_mode);
  }
};

inline constexpr std::array report_counts{&run_report::records_read,    &run_report::rows_skipped,
                                          &run_report::records_trapped, &run_report::rows_trapped,
                                          &run_report::rows_written,    &run_report::bytes_spilled};

/// A report's counts and reasons, and each operator's rows.
inline std::string pack_report(run_report const& report) {
  packet_writer write;
  for (auto const count : report_counts) write(report.*count);
  for (std::uint64_t const count : report.skipped_by_reason) write(count);
  write(report.trap_reasons, report.counters.size());
  for (auto const& [name, count] : report.counters) write(name, static_cast<std::uint64_t>(count));
  for (step_report const& each : report.steps)
    write(each.name, each.rows, each.peak_memory, each.bytes_spilled, each.inputs);
  return write.get_bytes();
}

inline run_report unpack_report(std::string_view bytes) {
  run_report report;
  packet_reader read(bytes);
  for (auto const count : report_counts) read(report.*count);
  for (std::uint64_t& count : report.skipped_by_reason) read(count);
  read(report.trap_reasons);
  for (auto remaining = read.next<std::uint64_t>(); remaining > 0; --remaining) {
    std::int64_t& count = report.counters[read.next<std::string>()];
    count = static_cast<std::int64_t>(read.next<std::uint64_t>());
  }
  while (!read.at_end()) {
    step_report& each = report.steps.emplace_back();
    read(each.name, each.rows, each.peak_memory, each.bytes_spilled, each.inputs);
  }
  return report;
}

/// Each operator's row count and resource usage, and whether it is finished.
struct operator_states {
  std::vector<std::uint64_t> row_counts;
  std::vector<std::uint64_t> finished_flags;
  std::vector<std::uint64_t> peak_memory;
  std::vector<std::uint64_t> bytes_spilled;

  static operator_states capture(std::span<operator_node* const> nodes) {
    operator_states states;
    for (operator_node const* node : nodes) {
      states.row_counts.push_back(node->row_count);
      states.finished_flags.push_back(node->is_finished);
      states.peak_memory.push_back(node->usage.peak_memory);
      states.bytes_spilled.push_back(node->usage.bytes_spilled);
    }
    return states;
  }

  /// Adds the rows and the spilled bytes that have been counted since `baseline`, or all if that is
  /// null.
  void add_to(std::span<operator_node* const> nodes, operator_states const* baseline) const {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      nodes[i]->row_count +=
          row_counts.at(i) - (baseline != nullptr ? baseline->row_counts.at(i) : 0);
      nodes[i]->usage.bytes_spilled +=
          bytes_spilled.at(i) - (baseline != nullptr ? baseline->bytes_spilled.at(i) : 0);
      nodes[i]->usage.raise_peak_memory(peak_memory.at(i));
      if (finished_flags.at(i) != 0) nodes[i]->is_finished = true;
    }
  }

  void members(auto& visit) { visit(row_counts, finished_flags, peak_memory, bytes_spilled); }
};

/// A file, or a split of one.
struct input_descriptor {
  static constexpr std::uint64_t none = UINT64_MAX;

  std::string name;
  std::string version;
  std::uint64_t size = none;
  std::uint64_t begin = none;
  std::uint64_t end = 0;
  std::uint64_t lines_before = none;

  /// `split` is one of `split_count`. An only split is the whole file.
  static input_descriptor describe(input const& file, std::uint64_t split_count = 1,
                                   input_split const& split = {}) {
    return {file.name,
            file.version,
            file.size.value_or(none),
            split_count > 1 ? split.begin : none,
            split.end,
            split.lines_before.value_or(none)};
  }

  /// The result cannot be opened yet.
  [[nodiscard]] input to_input() const {
    auto const to_optional = [](std::uint64_t number) {
      return number == none ? std::nullopt : std::optional(number);
    };
    return {.name = name,
            .open = {},
            .size = to_optional(size),
            .version = version,
            .can_seek = size != none,
            .split = begin == none
                         ? std::nullopt
                         : std::optional(input_split{begin, end, to_optional(lines_before)})};
  }

  [[nodiscard]] std::uint64_t get_bytes() const {
    return begin != none ? end - begin : size != none ? size : 0;
  }

  void members(auto& visit) { visit(name, version, size, begin, end, lines_before); }
};

/// What all the tasks of a Spark stage are sent.
struct stage_request {
  /// The packed reports of the program's earlier runs, which a task returns instead of running
  /// them.
  std::vector<std::string> earlier_reports;
  std::uint64_t threads = 0;
  std::uint64_t memory = 0;
  std::string plan_digest;
  operator_states states;
  std::vector<std::string> staging_directories;  ///< For each sink.
  /// For each `build_table` pipeline so far, whether its join has a table.
  std::vector<std::uint64_t> has_table;
  std::uint64_t pipeline_index = 0;
  std::uint64_t is_boundary_scan = 0;

  void members(auto& visit) {
    visit(earlier_reports, threads, memory, plan_digest, states, staging_directories, has_table,
          pipeline_index, is_boundary_scan);
  }
};

struct task_request {
  /// How many inputs the tasks before it have. That orders its rows among theirs.
  std::uint64_t input_offset = 0;
  std::vector<input_descriptor> inputs{};

  void members(auto& visit) { visit(input_offset, inputs); }
};

/// What a task has sent into one exchange, whose ID is the index of its `run_store` in the plan.
struct exchange_result {
  std::uint64_t id = 0;
  std::uint64_t bytes = 0;
  std::uint64_t row_count = 0;
  std::vector<std::string> samples{};  ///< Keys at even steps of those bytes.
  std::uint64_t stage = 0;             ///< The coordinator sets this.

  void members(auto& visit) { visit(id, bytes, row_count, samples); }
};

/// The blocks that one stage has sent into one exchange.
struct stage_output {
  std::uint64_t stage = 0;
  std::uint64_t exchange = 0;

  void members(auto& visit) { visit(stage, exchange); }
};

struct written_file {
  std::uint64_t sink = 0;
  std::string partition;
  input_descriptor file;

  void members(auto& visit) { visit(sink, partition, file); }
};

struct task_result {
  std::string report;  ///< Packed.
  operator_states states;
  std::vector<exchange_result> exchanges;
  std::vector<written_file> files;
  std::vector<boundary_scan> boundary_scans;

  void members(auto& visit) { visit(report, states, exchanges, files, boundary_scans); }
};

/// What a block of a shuffled run holds. A large entry has blocks of its own, so that any other
/// block can be split between entries.
enum class block_content : std::uint8_t { whole_entries, start_of_entry, rest_of_entry };

/// The start of a shuffle block, which Blocks.java reads too. The block's bytes follow.
struct block_label {
  std::uint64_t exchange = 0;
  std::uint64_t content = 0;  ///< A `block_content`.
  std::string_view key{};     ///< Of a large entry.
  std::uint64_t task = 0;     ///< The sequence number of the first morsel of the task that sent it.
  std::uint64_t run = 0;      ///< In that task. A worker's runs come in order.
  std::uint64_t index = 0;    ///< In the run.

  void members(auto& visit) { visit(exchange, content, key, task, run, index); }
  [[nodiscard]] std::size_t size() const { return 6 * sizeof exchange + key.size(); }

  /// Calls `visit` with each entry that starts in the block's `bytes`.
  void for_each_entry(std::string_view bytes, function_ref<void(spilled_entry)> visit) const {
    if (content == std::to_underlying(block_content::rest_of_entry)) return;
    for (std::size_t offset = 0; offset < bytes.size();) {
      spilled_entry const entry(bytes.data() + offset);
      visit(entry);
      offset += entry.header().get_entry_bytes();
    }
  }
};

/// It differs between flows, and so detects a program that plans another one on an executor.
inline std::string compute_plan_digest(std::span<operator_node* const> nodes) {
  std::string names;
  for (operator_node const* node : nodes)
    names += format_message("{}:{}\n", node->name, node->location.line());
  return compute_digest(names);
}

}  // namespace sluice::detail
