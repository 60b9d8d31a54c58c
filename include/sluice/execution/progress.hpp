#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string_view>

namespace sluice {

/// How far a run has got with one of its passes.
struct progress {
  std::string_view step;             ///< The source operator of the pipeline.
  std::uint64_t bytes = 0;           ///< Read so far, as they are stored. 0 after a grouping.
  std::optional<double> fraction{};  ///< Nothing where the size is not known, as for a pipe.
  std::chrono::duration<double> elapsed{};

  [[nodiscard]] std::optional<std::chrono::duration<double>> time_left() const {
    if (!fraction || *fraction == 0) return std::nullopt;
    return elapsed * ((1 - *fraction) / *fraction);
  }
};

namespace detail {

/// Notifies a listener of each pipeline's progress: about ten times a second, and at its end.
class progress_meter {
 public:
  explicit progress_meter(std::function<void(progress const&)> const& listener)
      : listener_(listener) {}

  /// `total` is in bytes or else in morsels, and 0 if it is not known.
  void begin(std::string_view source_name, std::uint64_t total, bool is_in_bytes);

  /// Any worker may call it.
  void add(std::uint64_t amount);

  void end() {
    if (listener_) notify(1);
  }

 private:
  using clock = std::chrono::steady_clock;

  void notify(std::optional<double> fraction) {
    notified_at_ = clock::now();
    listener_({source_name_, is_in_bytes_ ? done_.load() : 0, fraction, notified_at_ - start_});
  }

  std::function<void(progress const&)> const& listener_;
  std::string_view source_name_;
  std::uint64_t total_ = 0;
  bool is_in_bytes_ = false;
  std::atomic<std::uint64_t> done_ = 0;
  std::mutex mutex_;
  clock::time_point start_;
  clock::time_point notified_at_;
};

}  // namespace detail
}  // namespace sluice
