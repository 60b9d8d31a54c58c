#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <ctime>

namespace sluice::detail {

/// The processor time of work that one thread does at a time, which more cores cannot shorten.
class serial_time {
 public:
  /// Adds, or with a `weight` of -1 takes away, this thread's time for as long as it lives.
  class span {
   public:
    explicit span(serial_time& total, int weight = 1) : total_(total), weight_(weight) {}
    span(span const&) = delete;
    span& operator=(span const&) = delete;
    ~span() { total_.nanoseconds_ += weight_ * (now() - start_); }

   private:
    static std::int64_t now() {
      timespec time{};
      static_cast<void>(::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time));
      return time.tv_sec * 1'000'000'000 + time.tv_nsec;
    }

    serial_time& total_;
    int weight_;
    std::int64_t start_ = now();
  };

  [[nodiscard]] std::chrono::nanoseconds get_total() const {
    return std::chrono::nanoseconds(nanoseconds_);
  }

 private:
  std::atomic<std::int64_t> nanoseconds_ = 0;
};

}  // namespace sluice::detail
