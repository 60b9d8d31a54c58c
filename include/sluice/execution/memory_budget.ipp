#pragma once

#include <algorithm>

#include <sluice/execution/memory_budget.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void memory_budget::begin_pipeline(std::size_t reservation_count) {
  guaranteed_total_ = (capacity_ - std::min(retained_.load(), get_max_retained())) / 2;
  guaranteed_bytes_ = guaranteed_total_ / std::max<std::size_t>(reservation_count, 1);
}

SLUICE_INLINE memory_reservation& memory_reservation::operator=(
    memory_reservation&& other) noexcept {
  release();
  budget_ = other.budget_;
  usage_ = other.usage_;
  recorded_ = std::exchange(other.recorded_, 0);
  next_recording_ = std::exchange(other.next_recording_, usage_ == nullptr ? SIZE_MAX : 0);
  guaranteed_ = other.guaranteed_;
  size_ = std::exchange(other.size_, other.guaranteed_);
  return *this;
}

SLUICE_INLINE void memory_reservation::release() {
  if (size_ != guaranteed_) budget_->surplus_ -= size_ - guaranteed_;
  size_ = guaranteed_;
  if (usage_ != nullptr) record_usage(0);
}

SLUICE_INLINE void memory_reservation::record_usage(std::size_t bytes) {
  usage_->remove_memory(std::exchange(recorded_, bytes));
  usage_->add_memory(bytes);
  next_recording_ = std::min(bytes + bytes / 16, size_);
}

SLUICE_INLINE bool memory_reservation::try_grow(std::size_t bytes) {
  auto const try_resize = [this](std::size_t size) {
    std::size_t const surplus = budget_->surplus_ += size - size_;
    if (surplus + budget_->retained_ + budget_->guaranteed_total_ <= budget_->capacity_) {
      size_ = size;
      return true;
    }
    budget_->surplus_ -= size - size_;
    return false;
  };
  // Growing ahead keeps workers from contending for the counter after each batch.
  bool const fits = bytes <= size_ || try_resize(bytes + bytes / 16) || try_resize(bytes);
  if (fits) record_usage(bytes);
  return fits;
}

SLUICE_INLINE void retained_memory::add(memory_budget& budget, std::size_t bytes) {
  budget_ = &budget;
  budget.retained_ += bytes;
  size_ += bytes;
  usage_.add_memory(bytes);
}

SLUICE_INLINE bool retained_memory::try_add(memory_budget& budget, std::size_t bytes,
                                            std::size_t credit) {
  std::size_t const limit = budget.get_max_retained() + credit;
  if (bytes > limit) return false;
  bool const fits = (budget.retained_ += bytes) <= limit;
  if (fits) add(budget, bytes);
  budget.retained_ -= bytes;
  return fits;
}

SLUICE_INLINE void retained_memory::release() {
  std::size_t const bytes = size_.exchange(0);
  if (bytes != 0) budget_.load()->retained_ -= bytes;
  usage_.remove_memory(bytes);
}

}  // namespace sluice::detail
