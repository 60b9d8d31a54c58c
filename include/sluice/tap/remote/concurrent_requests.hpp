#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <future>
#include <stop_token>
#include <utility>

#include <sluice/support/function_ref.hpp>
#include <sluice/support/interruptible_waits.hpp>
#include <sluice/support/threads.hpp>

// Requests on other threads, whose transfers and retries end when the job is cancelled.

namespace sluice::detail {

/// Returns whether `result` became ready by `deadline`. Throws `cancelled` if this thread's waits
/// are interrupted.
template <class T>
bool wait_for_result(
    std::future<T> const& result,
    std::chrono::steady_clock::time_point deadline = std::chrono::steady_clock::time_point::max()) {
  while (result.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    interruptible_waits::check();
    if (std::chrono::steady_clock::now() >= deadline) return false;
  }
  return true;
}

/// Runs a function on a thread of its own. The destructor interrupts its waits and joins it.
template <class T>
class background_request {
 public:
  explicit background_request(std::invocable auto work)
      : result_(std::async(std::launch::async,
                           [stop = stop_.get_token(), send = std::move(work)]() mutable {
                             interruptible_waits const waits(stop);
                             return send();
                           })) {}

  background_request(background_request const&) = delete;
  background_request& operator=(background_request const&) = delete;
  ~background_request() { stop_.request_stop(); }

  /// It may be called once.
  T get() {
    wait_for_result(result_);
    return result_.get();
  }

 private:
  std::stop_source stop_;
  std::future<T> result_;
};

inline constexpr std::size_t max_concurrent_requests = 16;

/// As `parallel_for`. What interrupts this thread's waits interrupts those of `send` too.
inline void send_concurrently(std::size_t count, function_ref<void(std::size_t)> send) {
  std::stop_token const stop = interruptible_waits::get_stop_token();
  parallel_for(count, max_concurrent_requests, [&](std::size_t index) {
    interruptible_waits const waits(stop);
    send(index);
  });
}

}  // namespace sluice::detail
