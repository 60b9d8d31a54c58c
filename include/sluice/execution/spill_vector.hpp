#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <sluice/execution/memory_budget.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/support/padded_vector.hpp>

namespace sluice {
namespace detail {

/// A spill file mapped as padded memory. Users' code reads it where no operator can see, so a
/// thread keeps returning its pages to the system. They are read from the file again when touched.
class spilled_block {
 public:
  spilled_block(std::string const& directory, std::size_t bytes);
  spilled_block(spilled_block const&) = delete;
  spilled_block& operator=(spilled_block const&) = delete;
  ~spilled_block();

  [[nodiscard]] char* data() const;

  /// The disk space is allocated now, so that a full disk is an error here and not a signal later.
  void grow(std::size_t bytes);

 private:
  struct mapping;
  std::unique_ptr<mapping> mapping_;
};

}  // namespace detail

/// A vector for as many values as a group has rows. Past the memory budget it moves to a spill
/// file, if `T` is trivially copyable. An operation constructs one in `prepare(worker_context&)`.
template <std::semiregular T>
class spill_vector {
 public:
  spill_vector() = default;
  /// A worker that consumes a group has several of these, which share its guaranteed memory.
  explicit spill_vector(worker_context& worker)
      : worker_(&worker), reservation_(worker.run.memory(), worker.get_source_usage(), 3) {}

  spill_vector(spill_vector const& other) {
    if (other.worker_ != nullptr) *this = spill_vector(*other.worker_);
    resize(other.size_);
    std::copy_n(other.data_, size_, data_);
  }
  spill_vector(spill_vector&& other) noexcept { *this = std::move(other); }

  /// Leaves `other` empty, with its worker.
  spill_vector& operator=(spill_vector&& other) noexcept {
    if (this == &other) return *this;
    worker_ = other.worker_;
    reservation_ = std::move(other.reservation_);
    in_memory_ = std::move(other.in_memory_);
    spilled_ = std::move(other.spilled_);
    data_ = std::exchange(other.data_, nullptr);
    size_ = std::exchange(other.size_, 0);
    capacity_ = std::exchange(other.capacity_, 0);
    return *this;
  }
  spill_vector& operator=(spill_vector const&) = delete;
  ~spill_vector() = default;

  [[nodiscard]] T* begin() const { return data_; }
  [[nodiscard]] T* end() const { return data_ + size_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  T& operator[](std::size_t index) const { return data_[index]; }

  [[gnu::always_inline]] void push_back(T value) {
    if (size_ == capacity_) [[unlikely]] {
      grow(std::max<std::size_t>(size_ + size_ / 2, 16));
    }
    data_[size_++] = std::move(value);
  }

  /// New elements have unspecified values.
  void resize(std::size_t count) {
    if (count > capacity_) grow(count);
    size_ = count;
  }

  void clear() {
    size_ = 0;
    if (!spilled_) return;
    spilled_.reset();
    capacity_ = 0;
  }

 private:
  [[gnu::noinline]] void grow(std::size_t count) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      constexpr std::size_t min_spilled_bytes = 4096;
      std::size_t const bytes = count * sizeof(T);
      if (spilled_ || (bytes > min_spilled_bytes && !reservation_.try_reserve(bytes))) {
        spill(count);
        return;
      }
    }
    in_memory_.resize(count);
    data_ = in_memory_.data();
    capacity_ = count;
  }

  void spill(std::size_t count) {
    worker_->count_spilled(worker_->get_source_usage(),
                           (count - (spilled_ ? capacity_ : 0)) * sizeof(T));
    if (spilled_) {
      spilled_->grow(count * sizeof(T));
    } else {
      spilled_ =
          std::make_unique<detail::spilled_block>(worker_->run.options().temp, count * sizeof(T));
      std::copy_n(data_, size_, reinterpret_cast<T*>(spilled_->data()));
      in_memory_ = {};
      reservation_.release();
    }
    data_ = reinterpret_cast<T*>(spilled_->data());
    capacity_ = count;
  }

  worker_context* worker_ = nullptr;
  detail::memory_reservation reservation_;
  detail::padded_vector<T> in_memory_;
  std::unique_ptr<detail::spilled_block> spilled_;
  T* data_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace sluice
