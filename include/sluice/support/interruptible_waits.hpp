#pragma once

#include <stop_token>
#include <utility>

#include <sluice/support/error.hpp>

namespace sluice::detail {

/// While it lives, this thread's waits for a pipe or a server end once the token asks to stop.
class interruptible_waits {
 public:
  explicit interruptible_waits(std::stop_token stop)
      : outer_(std::exchange(current, this)), stop_(std::move(stop)) {}
  interruptible_waits(interruptible_waits const&) = delete;
  interruptible_waits& operator=(interruptible_waits const&) = delete;
  ~interruptible_waits() { current = outer_; }

  static bool must_end() { return current != nullptr && current->stop_.stop_requested(); }

  /// The token that interrupts this thread's waits, to pass to a thread that works for it.
  static std::stop_token get_stop_token() {
    return current != nullptr ? current->stop_ : std::stop_token();
  }

  static void check() {
    if (must_end()) throw cancelled();
  }

 private:
  static inline thread_local interruptible_waits const* current = nullptr;

  interruptible_waits const* outer_;
  std::stop_token stop_;
};

}  // namespace sluice::detail
