#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <sluice/support/assert.hpp>
#include <sluice/support/memory_block.hpp>

namespace sluice::detail {

/// A vector in a `memory_block`. Unlike `std::vector`, it is padded, leaves new elements of a
/// trivially copyable type uninitialized, and does not copy them when it grows.
template <class T>
class padded_vector {
  static_assert(alignof(T) <= memory_block::alignment);

 public:
  padded_vector() = default;
  explicit padded_vector(std::size_t size) { resize(size); }
  padded_vector(padded_vector&& other) noexcept { *this = std::move(other); }
  padded_vector& operator=(padded_vector&& other) noexcept {
    clear();
    block_ = std::move(other.block_);
    end_ = other.end_;
    limit_ = other.limit_;
    other.end_ = other.limit_ = nullptr;
    return *this;
  }
  ~padded_vector() { clear(); }

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(block_.data()); }
  [[nodiscard]] T* begin() const { return data(); }
  [[nodiscard]] T* end() const { return end_; }
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - data()); }
  [[nodiscard]] bool empty() const { return end_ == data(); }
  T& operator[](std::size_t index) const { return data()[index]; }

  /// Makes capacity for more than `count` further elements, and returns the address of the first.
  [[gnu::always_inline]] T* prepare(std::size_t count) {
    if (static_cast<std::size_t>(limit_ - end_) <= count) [[unlikely]] {
      grow(size() + count + 1);
    }
    return end_;
  }

  /// Moves the end to `end`, without constructing or destroying elements.
  [[gnu::always_inline]] void set_end(T* end) {
    SLUICE_ASSERT(data() <= end && end <= limit_);
    end_ = end;
  }

  [[gnu::always_inline]] void push_back(T value) {
    if (end_ == limit_) [[unlikely]] {
      grow(size() + 1);
    }
    ::new (static_cast<void*>(end_)) T(std::move(value));
    ++end_;
  }

  void resize(std::size_t count) {
    if (count > capacity()) grow(count);
    if constexpr (!is_trivial) {
      std::destroy(data() + std::min(count, size()), end_);
      std::uninitialized_default_construct(end_, data() + std::max(count, size()));
    }
    end_ = data() + count;
  }

  void clear() {
    if constexpr (!is_trivial) std::destroy(data(), end_);
    end_ = data();
  }

 private:
  static constexpr bool is_trivial = std::is_trivially_copyable_v<T>;

  [[nodiscard]] std::size_t capacity() const { return static_cast<std::size_t>(limit_ - data()); }

  /// Makes capacity for at least `count` elements, and at least twice as many as there are.
  [[gnu::noinline]] void grow(std::size_t count) {
    constexpr std::size_t min_bytes = 256;
    std::size_t const old_size = size();
    std::size_t const bytes = std::max(std::max(count, 2 * old_size) * sizeof(T), min_bytes);
    if constexpr (is_trivial) {
      block_.grow(bytes);
    } else {
      memory_block larger(bytes);
      std::uninitialized_move(data(), end_, reinterpret_cast<T*>(larger.data()));
      clear();
      block_ = std::move(larger);
    }
    end_ = data() + old_size;
    limit_ = data() + block_.size() / sizeof(T);
  }

  memory_block block_;
  T* end_ = nullptr;
  T* limit_ = nullptr;
};

}  // namespace sluice::detail
