#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/row_error_handlers.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/value/erased_row.hpp>

namespace sluice {

namespace detail {
class morsel_turns;
}  // namespace detail

/// What one worker's source, operators and operations share.
struct worker_context {
  /// This worker's part of a counter in the run's report.
  std::int64_t& counter(std::string const& name);

  /// Sends `record`, whose error is in `error_slot`, to the trap. Without a trap it fails the flow.
  /// Earlier rows go first: those in `buffering_operators`, from the index `first_buffering` on.
  [[gnu::cold]] void handle_row_error(trapped_record record, std::size_t first_buffering = 0);

  /// The same for a row that has no record, such as a grouping's. Its `fields` stand for it.
  [[gnu::cold]] void handle_row_error(char const* origin, detail::erased_row fields,
                                      std::size_t first_buffering);

  /// Marks `node` as needing no more rows. If no other operator needs them either, the pipeline
  /// stops after the current record.
  [[gnu::cold]] void finish_operator(detail::operator_node& node);

  /// What an operation holds counts for the source of its pipeline, which for a buffer is its
  /// grouping.
  detail::resource_usage& get_source_usage() {
    return source != nullptr ? source->usage : run.get_setup_usage();
  }

  /// Counts bytes that the operator of `usage` has written to a spill file.
  void count_spilled(detail::resource_usage& usage, std::size_t bytes) {
    counts.bytes_spilled += bytes;
    usage.bytes_spilled += bytes;
  }

  /// For a loop whose length no morsel bounds. It reads the stop token once in many calls.
  [[gnu::always_inline]] void poll_cancellation() {
    if (++poll_count % 256 == 0) [[unlikely]] {
      run.throw_if_cancelled();
    }
  }

  run_context& run;
  detail::operator_node* source = nullptr;  ///< Of the pipeline.
  run_report counts{};                      ///< Added to the run's when the worker ends.
  row_error error_slot{};
  morsel_id morsel{};  ///< The current one.
  /// Text that stays valid until the end of the morsel.
  std::string_view morsel_text{};
  std::vector<trapped_record> trapped{};
  std::size_t trapped_bytes = 0;
  detail::error_deferrer* deferrer = nullptr;
  bool defers_fatal_errors = false;  ///< `deferrer` consumes every row error of the pipeline.
  /// Set where workers read ahead of a `limit`. A morsel counts only if its turn comes.
  detail::morsel_turns* limit_turns = nullptr;
  unsigned poll_count = 0;
  std::vector<detail::buffering_operator*> buffering_operators{};  ///< From upstream to downstream.

 private:
  void trap_or_fail(trapped_record record, row_error& cause);
};

}  // namespace sluice
