#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <exception>
#include <random>
#include <stop_token>
#include <thread>
#include <utility>

#include <sluice/support/function_ref.hpp>
#include <sluice/support/interruptible_waits.hpp>
#include <sluice/tap/remote/environment.hpp>
#include <sluice/tap/remote/http_messages.hpp>

namespace sluice::detail {

/// Whether a request may be sent again when nobody knows if the server acted on it.
enum class repeatable : bool { no, yes };

/// While it lives, this thread's requests remove what a job has left. They are sent even if the job
/// is cancelled, and are retried only briefly.
class cleanup_scope {
 public:
  cleanup_scope() = default;
  cleanup_scope(cleanup_scope const&) = delete;
  cleanup_scope& operator=(cleanup_scope const&) = delete;
  ~cleanup_scope() { is_active_on_thread = was_active_; }

  static bool is_active() { return is_active_on_thread; }

 private:
  static inline thread_local bool is_active_on_thread = false;

  bool was_active_ = std::exchange(is_active_on_thread, true);
  interruptible_waits uninterrupted_{std::stop_token()};
};

/// Exponential back-off with jitter. The default time covers a NameNode's failover, for which
/// Hadoop's client makes 15 attempts with delays of up to 15 s.
class retry_policy {
 public:
  using duration = std::chrono::microseconds;

  /// The delay after attempt `attempt_index`, for a `jitter` in [0, 1]. It doubles from 0.1 s to
  /// 15 s, and a shorter retry time scales it down, so that the number of attempts stays the same.
  [[nodiscard]] duration get_delay(int attempt_index, double jitter) const {
    duration const max_delay = std::min<duration>(retry_time_ / 12, std::chrono::seconds(15));
    duration const delay =
        std::min(max_delay / 150 * (std::int64_t{1} << std::min(attempt_index, 8)), max_delay);
    return std::chrono::duration_cast<duration>(delay * (1 + jitter) / 2);
  }

  /// Calls `attempt` until its response is final, or the retry time has passed since the first
  /// failure. Throws `cancelled` if this thread's waits are interrupted.
  http_response send(repeatable is_repeatable, function_ref<http_response()> attempt) const {
    clock::time_point first_failure;
    for (int attempt_index = 0;; ++attempt_index) {
      http_response response = attempt();
      if (!is_retryable(response, is_repeatable) || std::uncaught_exceptions() > 0) return response;
      interruptible_waits::check();
      clock::time_point const now = clock::now();
      if (attempt_index == 0) first_failure = now;
      clock::time_point const deadline = first_failure + get_retry_time(response);
      if (now >= deadline) return response;
      sleep_until(std::min(now + get_delay(attempt_index, generate_jitter()), deadline));
    }
  }

 private:
  using clock = std::chrono::steady_clock;

  static bool is_retryable(http_response const& response, repeatable is_repeatable) {
    if (response.status == 429 || response.status == 503) return true;
    bool const is_transient = (response.status == 0 && !response.is_failure_permanent) ||
                              response.status == 408 ||
                              (response.status >= 500 && response.status != 501);
    return is_transient && (is_repeatable == repeatable::yes || !response.was_sent);
  }

  /// A server that has never responded is more likely a wrong address than one that is restarting.
  [[nodiscard]] duration get_retry_time(http_response const& response) const {
    return response.is_server_unknown || cleanup_scope::is_active()
               ? std::min<duration>(retry_time_, std::chrono::seconds(3))
               : retry_time_;
  }

  static double generate_jitter() {
    std::random_device entropy;
    return std::uniform_real_distribution()(entropy);
  }

  static void sleep_until(clock::time_point end) {
    while (clock::now() < end) {
      std::this_thread::sleep_until(std::min(end, clock::now() + std::chrono::milliseconds(50)));
      interruptible_waits::check();
    }
  }

  duration retry_time_ = read_seconds("SLUICE_REMOTE_RETRY_TIME", 180, 0);
};

}  // namespace sluice::detail
