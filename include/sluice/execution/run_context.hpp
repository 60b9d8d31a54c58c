#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <stop_token>

#include <sluice/execution/early_termination.hpp>
#include <sluice/execution/memory_budget.hpp>
#include <sluice/execution/progress.hpp>
#include <sluice/execution/resource_usage.hpp>
#include <sluice/execution/row_error_handlers.hpp>
#include <sluice/execution/run_options.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/execution/serial_time.hpp>

namespace sluice {

/// What the operators and workers of one run share.
class run_context {
 public:
  /// Throws if an option is out of range.
  explicit run_context(run_options const& options);

  /// No member is left at 0 or empty for its default.
  [[nodiscard]] run_options const& options() const { return options_; }

  /// How many rows make a morsel, where a pipeline's input is rows and not bytes.
  [[nodiscard]] std::size_t get_morsel_rows() const {
    constexpr std::size_t typical_row_bytes = 64;
    return std::max<std::size_t>(1, options_.piece_bytes / typical_row_bytes);
  }

  detail::memory_budget& memory() { return memory_; }
  detail::early_termination& termination() { return termination_; }
  detail::progress_meter& meter() { return meter_; }
  detail::serial_time& serial() { return serial_; }
  run_report& report() { return report_; }

  /// For work outside a pipeline, which no report shows.
  detail::resource_usage& get_setup_usage() { return setup_usage_; }

  /// Adds a worker's counts to the report.
  void add_counts(run_report const& counts);

  /// Null if the flow has no trap.
  [[nodiscard]] detail::record_trap* get_trap() const { return trap_; }
  void set_trap(detail::record_trap& trap) { trap_ = &trap; }

  /// See `morsel_id::get_base`.
  [[nodiscard]] std::uint64_t get_input_offset() const { return input_offset_; }
  void set_input_offset(std::uint64_t offset) { input_offset_ = offset; }

  void throw_if_cancelled() const;

 private:
  /// A thread's input and output buffers take this many morsels, outside the operators' budget.
  static constexpr std::size_t morsels_per_thread = 16;

  struct canceller {
    detail::early_termination* termination;
    void operator()() const { termination->cancel(); }
  };

  static run_options resolve_defaults(run_options options);

  run_options options_;
  detail::memory_budget memory_;
  detail::early_termination termination_;
  detail::progress_meter meter_;
  detail::serial_time serial_;
  detail::resource_usage setup_usage_;
  detail::record_trap* trap_ = nullptr;
  std::uint64_t input_offset_ = 0;
  std::mutex mutex_;
  run_report report_;
  std::stop_callback<canceller> on_stop_;
};

}  // namespace sluice
