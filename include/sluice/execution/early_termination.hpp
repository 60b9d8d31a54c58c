#pragma once

#include <atomic>
#include <cstdint>
#include <exception>
#include <mutex>
#include <stop_token>

#include <sluice/execution/morsel.hpp>

namespace sluice::detail {

/// The one way in which a pipeline ends before its input does: it has a *stop point*, the sequence
/// number of the earliest morsel at which a worker has stopped it. No later morsel is started.
///
/// A `limit` stops the pipeline, and the run goes on. An error or a cancellation also *aborts* the
/// run, which wakes every worker that waits.
class early_termination {
 public:
  /// Removes the stop point of the previous pipeline.
  void begin_pipeline();

  void stop_at(morsel_id morsel);

  /// Aborts with the exception being handled. Of several, the first in input order is kept.
  void fail_at(morsel_id morsel);

  /// Aborts at once, with no failure of its own.
  void cancel();

  /// Whether the stop point is `morsel` or an earlier one.
  [[nodiscard]] bool has_stopped_by(morsel_id morsel) const {
    return stop_point_ <= morsel.get_sequence_number();
  }

  [[nodiscard]] bool has_stopped_before(morsel_id morsel) const {
    return stop_point_ < morsel.get_sequence_number();
  }
  [[nodiscard]] bool is_aborted() const { return abort_source_.stop_requested(); }
  [[nodiscard]] std::stop_token get_abort_token() const;

  /// Call it once the workers have ended.
  void rethrow_failure() const;

 private:
  static constexpr std::uint64_t no_stop_point = UINT64_MAX;

  std::mutex mutex_;
  std::atomic<std::uint64_t> stop_point_ = no_stop_point;
  std::exception_ptr failure_;
  std::uint64_t failure_point_ = 0;
  std::stop_source abort_source_;
};

}  // namespace sluice::detail
