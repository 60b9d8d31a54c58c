#pragma once

#include <cerrno>
#include <csignal>
#include <ctime>

namespace sluice::detail {

/// While it lives, a write to a closed pipe or past the limit on file size is an error in this
/// thread, and not a signal that ends the process.
class write_signal_blocker {
 public:
  write_signal_blocker() {
    ::sigemptyset(&held_);
    ::sigaddset(&held_, SIGPIPE);
    ::sigaddset(&held_, SIGXFSZ);
    ::pthread_sigmask(SIG_BLOCK, &held_, &before_);
  }
  write_signal_blocker(write_signal_blocker const&) = delete;
  write_signal_blocker& operator=(write_signal_blocker const&) = delete;
  ~write_signal_blocker() {
    int const code = errno;
    timespec const now{};
    while (::sigtimedwait(&held_, nullptr, &now) > 0) continue;
    ::pthread_sigmask(SIG_SETMASK, &before_, nullptr);
    errno = code;
  }

 private:
  sigset_t held_{};
  sigset_t before_{};
};

}  // namespace sluice::detail
