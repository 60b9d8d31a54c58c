#pragma once

#include <condition_variable>
#include <mutex>

#include <sluice/execution/early_termination.hpp>
#include <sluice/execution/morsel.hpp>

namespace sluice::detail {

/// Lets the workers of one pipeline do one step each in the order of their morsels.
class morsel_turns {
 public:
  [[nodiscard]] bool is_turn(morsel_id morsel);

  /// Returns false if the pipeline has stopped before `morsel`, whose turn then never comes. It
  /// throws `cancelled` if the run is aborted.
  [[nodiscard]] bool wait_for_turn(morsel_id morsel, early_termination const& termination);

  /// Does nothing unless it is the turn of `morsel`.
  void end_turn(morsel_id morsel);

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  morsel_id next_;
};

}  // namespace sluice::detail
