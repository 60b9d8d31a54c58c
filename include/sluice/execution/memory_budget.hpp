#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <sluice/execution/resource_usage.hpp>

namespace sluice::detail {

/// The bytes that a run's operators may hold. They reserve it while they are active.
///
/// *Working* memory is what an operator fills during a pipeline. Half of what is free is guaranteed
/// to that pipeline's operators in equal amounts, so that none is starved into tiny spills, and any
/// of them may reserve the rest. *Retained* memory holds sorted runs and join tables for a later
/// pipeline.
class memory_budget {
 public:
  explicit memory_budget(std::size_t capacity) : capacity_(capacity) { begin_pipeline(1); }

  /// `reservation_count` is the number of workers times the number of operators that hold rows.
  void begin_pipeline(std::size_t reservation_count);

  /// What one worker of one operator may hold, whatever the others do.
  [[nodiscard]] std::size_t get_guaranteed_bytes() const { return guaranteed_bytes_; }

  /// The limit on retained memory, which leaves a quarter for later pipelines to work in.
  [[nodiscard]] std::size_t get_max_retained() const { return capacity_ - capacity_ / 4; }

 private:
  friend class memory_reservation;
  friend class retained_memory;

  std::size_t capacity_;
  std::size_t guaranteed_total_ = 0;
  std::size_t guaranteed_bytes_ = 0;
  std::atomic<std::size_t> surplus_ = 0;  ///< Working memory beyond the guaranteed amounts.
  std::atomic<std::size_t> retained_ = 0;
};

/// One worker's working memory in one operator.
class memory_reservation {
 public:
  /// It has no budget, and so no limit.
  memory_reservation() = default;

  /// It is guaranteed the `divisor`-th part of an operator's amount.
  memory_reservation(memory_budget& budget, resource_usage& usage, std::size_t divisor = 1)
      : budget_(&budget),
        usage_(&usage),
        next_recording_(0),
        guaranteed_(budget.get_guaranteed_bytes() / divisor),
        size_(guaranteed_) {}

  memory_reservation(memory_reservation&& other) noexcept { *this = std::move(other); }

  /// Leaves `other` with its budget and its guaranteed amount.
  memory_reservation& operator=(memory_reservation&& other) noexcept;
  ~memory_reservation() { release(); }

  /// Returns false if the budget cannot cover `bytes` in all, and the operator must spill.
  [[nodiscard]] bool try_reserve(std::size_t bytes) {
    return bytes <= next_recording_ || try_grow(bytes);
  }

  /// Sets what the operator's usage counts for it, and reserves nothing.
  void record_usage(std::size_t bytes);

  /// Gives back all but the guaranteed amount.
  void release();

 private:
  bool try_grow(std::size_t bytes);

  memory_budget* budget_ = nullptr;
  resource_usage* usage_ = nullptr;
  std::size_t recorded_ = 0;  ///< Its part of `usage_`.
  std::size_t next_recording_ =
      SIZE_MAX;  ///< The most that `try_reserve` takes without a new record.
  std::size_t guaranteed_ = SIZE_MAX;
  std::size_t size_ = SIZE_MAX;
};

/// Memory that one owner holds from one pipeline to a later one.
class retained_memory {
 public:
  explicit retained_memory(resource_usage& usage) : usage_(usage) {}
  retained_memory(retained_memory const&) = delete;
  retained_memory& operator=(retained_memory const&) = delete;
  ~retained_memory() { release(); }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Adds `bytes` that cannot be spilled. Any thread may call it.
  void add(memory_budget& budget, std::size_t bytes);

  /// Adds `bytes`, unless the budget would pass its limit by more than `credit`.
  [[nodiscard]] bool try_add(memory_budget& budget, std::size_t bytes, std::size_t credit = 0);

  void release();

 private:
  resource_usage& usage_;
  std::atomic<memory_budget*> budget_ = nullptr;
  std::atomic<std::size_t> size_ = 0;
};

}  // namespace sluice::detail
