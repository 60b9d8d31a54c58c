#pragma once

#include <chrono>

#include <sluice/execution/morsel_turns.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE bool morsel_turns::is_turn(morsel_id morsel) {
  std::scoped_lock const lock(mutex_);
  return morsel.is_next(next_);
}

SLUICE_INLINE bool morsel_turns::wait_for_turn(morsel_id morsel,
                                               early_termination const& termination) {
  std::unique_lock lock(mutex_);
  // Nothing notifies it of a stop, so the wait has a timeout.
  for (; !termination.has_stopped_before(morsel);
       changed_.wait_for(lock, std::chrono::milliseconds(10))) {
    if (morsel.is_next(next_)) return true;
    if (termination.is_aborted()) throw cancelled();
  }
  return false;
}

SLUICE_INLINE void morsel_turns::end_turn(morsel_id morsel) {
  std::scoped_lock const lock(mutex_);
  if (morsel.is_next(next_)) next_ = morsel.next();
  changed_.notify_all();
}

}  // namespace sluice::detail
