#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/plan/physical_plan.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri_taps.hpp>

namespace sluice::detail {

/// Counts trapped records in input order, against a trap's `max_errors`.
class trap_limit {
 public:
  explicit trap_limit(std::optional<std::uint64_t> max_errors)
      : max_errors_(max_errors.value_or(UINT64_MAX)) {}

  /// Whether `add` may need the reason of the record at `index` in a batch.
  [[nodiscard]] bool needs_reason(std::uint64_t index) const {
    return index < run_report::max_trap_reasons ||
           (index <= max_errors_ && max_errors_ != UINT64_MAX);
  }

  /// Adds `count` records, of which the first have these `reasons`. It keeps the first few reasons
  /// in `report`, and throws past the limit.
  void add(std::uint64_t count, std::vector<std::string> const& reasons, run_report& report) {
    for (std::size_t i = 0;
         i < reasons.size() && report.trap_reasons.size() < run_report::max_trap_reasons; ++i)
      report.trap_reasons.push_back(reasons[i]);
    if (std::uint64_t const allowed = max_errors_ - count_; count > allowed) {
      bool const is_known = allowed < reasons.size();
      fail<final_error>("more than {} records were trapped. {}: {}", max_errors_,
                        is_known ? "The one too many" : "The first",
                        is_known ? reasons[allowed] : report.trap_reasons.at(0));
    }
    count_ += count;
  }

 private:
  std::uint64_t max_errors_;
  std::uint64_t count_ = 0;
};

/// Without `max_errors`, a trap must not turn a wrong scheme or a wrong file into a success. That
/// holds for any job, and for any flow that would replace the data of one of `sinks`.
inline void check_trapped_share(physical_plan const& plan, run_report const& report,
                                std::vector<uri_sink> const& sinks, bool is_job) {
  if (!plan.trap || plan.trap->max_errors || report.trap_reasons.empty()) return;
  std::uint64_t record_count = report.get_data_record_count();
  std::uint64_t trapped_count = report.records_trapped;
  bool may_be_partial = false;  // How far a source is read past a limit depends on the options.
  for (operator_node const* node : plan.nodes) {
    may_be_partial |=
        node->inputs.empty() && !node->has_active_consumer() && node->streams_into_limit();
    if (2 * node->trapped_count <= node->record_count) continue;
    record_count = node->record_count;
    trapped_count = node->trapped_count;
  }
  bool const is_majority = !may_be_partial && 2 * trapped_count > record_count;
  if (!is_majority && report.rows_written != 0) return;
  bool const replaces_data = std::any_of(sinks.begin(), sinks.end(), [](uri_sink const& sink) {
    return sink.mode != sink_mode::keep && sink.mode != sink_mode::update && sink.find_writer();
  });
  if (!replaces_data && (!is_majority || !is_job)) return;
  fail<final_error>(
      "{}. To allow that, give the trap a maximum number of errors, or pass --max-errors. The "
      "first: {}",
      is_majority
          ? format_message("more than half of the records were trapped ({} of {})", trapped_count,
                           record_count)
          : format_message("{} records were trapped, and no row is left to replace the output",
                           report.records_trapped + report.rows_trapped),
      report.trap_reasons[0]);
}

}  // namespace sluice::detail
