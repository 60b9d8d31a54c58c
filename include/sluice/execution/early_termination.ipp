#pragma once

#include <algorithm>

#include <sluice/execution/early_termination.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void early_termination::begin_pipeline() {
  std::scoped_lock const lock(mutex_);
  if (!is_aborted()) stop_point_ = no_stop_point;
}

SLUICE_INLINE void early_termination::stop_at(morsel_id morsel) {
  std::scoped_lock const lock(mutex_);
  stop_point_ = std::min(stop_point_.load(), morsel.get_sequence_number());
}

SLUICE_INLINE void early_termination::fail_at(morsel_id morsel) {
  stop_at(morsel);
  {
    std::scoped_lock const lock(mutex_);
    if (!failure_ || morsel.get_sequence_number() < failure_point_) {
      failure_ = std::current_exception();
      failure_point_ = morsel.get_sequence_number();
    }
  }
  abort_source_.request_stop();
}

SLUICE_INLINE void early_termination::cancel() {
  abort_source_.request_stop();
  stop_at({});
}

SLUICE_INLINE std::stop_token early_termination::get_abort_token() const {
  return abort_source_.get_token();
}

SLUICE_INLINE void early_termination::rethrow_failure() const {
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace sluice::detail
