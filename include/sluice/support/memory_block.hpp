#pragma once

#include <cstddef>
#include <utility>

namespace sluice::detail {

/// For the whole pages in memory that has not been touched yet.
void prefer_huge_pages(void* start, std::size_t bytes);

/// Uninitialised, padded memory that can grow. All of the engine's large allocations are these.
/// Large blocks sit on huge pages, and grow by remapping instead of copying.
class memory_block {
 public:
  static constexpr std::size_t alignment = 64;

  memory_block() = default;
  explicit memory_block(std::size_t bytes) { grow(bytes); }
  memory_block(memory_block&& other) noexcept { swap(other); }
  memory_block& operator=(memory_block&& other) noexcept {
    memory_block(std::move(other)).swap(*this);
    return *this;
  }
  ~memory_block() {
    if (data_ != nullptr) deallocate();
  }

  [[nodiscard]] char* data() const { return static_cast<char*>(data_); }
  [[nodiscard]] std::size_t size() const { return size_; }

  /// Reserves at least `bytes`, and keeps the contents.
  void grow(std::size_t bytes);

 private:
  static constexpr std::size_t huge_page = std::size_t{2} << 20;
  static constexpr std::size_t min_mapped_bytes = huge_page / 4;

  void deallocate();

  static void* checked(void* mapping);
  [[nodiscard]] bool is_mapped() const { return size_ >= min_mapped_bytes; }
  void swap(memory_block& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
  }

  void* data_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace sluice::detail
