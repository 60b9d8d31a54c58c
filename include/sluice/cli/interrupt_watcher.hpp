#pragma once

#include <array>
#include <csignal>
#include <cstddef>
#include <semaphore.h>
#include <stop_token>
#include <thread>

#include <sluice/support/threads.hpp>

namespace sluice::detail {

/// While it lives, Ctrl-C and SIGTERM ask a flow to stop. The same signal again ends the process. A
/// handler may do very little, so it only wakes a thread that makes the request.
class interrupt_watcher {
 public:
  interrupt_watcher() {
    ::sem_init(&wakeup, 0, 0);
    waiter_ = try_start_thread([this] {
      while (::sem_wait(&wakeup) != 0) continue;
      stop_.request_stop();
    });
    struct sigaction action{};
    action.sa_handler = [](int /*number*/) { ::sem_post(&wakeup); };
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    for (std::size_t i = 0; i < watched.size(); ++i) {
      ::sigaction(watched[i], nullptr, &earlier_[i]);
      if (waiter_.joinable() && earlier_[i].sa_handler != SIG_IGN)
        ::sigaction(watched[i], &action, nullptr);
    }
  }
  interrupt_watcher(interrupt_watcher const&) = delete;
  interrupt_watcher& operator=(interrupt_watcher const&) = delete;
  ~interrupt_watcher() {
    for (std::size_t i = 0; i < watched.size(); ++i) ::sigaction(watched[i], &earlier_[i], nullptr);
    ::sem_post(&wakeup);
  }

  [[nodiscard]] std::stop_token token() const { return stop_.get_token(); }

 private:
  static constexpr std::array watched{SIGINT, SIGTERM};
  static inline sem_t wakeup{};

  std::array<struct sigaction, watched.size()> earlier_{};
  std::stop_source stop_;
  std::jthread waiter_;
};

}  // namespace sluice::detail
