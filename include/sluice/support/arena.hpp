#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <vector>

#include <sluice/support/memory_block.hpp>

namespace sluice::detail {

/// Padded copies of text, which stay where they are until the arena is cleared or destroyed.
class arena {
 public:
  arena() = default;
  arena(arena&& other) noexcept;
  arena& operator=(arena&& other) noexcept;
  ~arena();

  [[gnu::always_inline]] char* allocate(std::size_t bytes) {
    if (blocks_.empty() || blocks_.back().size() - used_ < bytes) [[unlikely]] {
      add_block(bytes);
    }
    used_ += bytes;
    return blocks_.back().data() + (used_ - bytes);
  }

  std::string_view copy(std::string_view text) {
    char* const to = allocate(text.size());
    std::copy(text.begin(), text.end(), to);
    return {to, text.size()};
  }

  /// Returns the contents, and leaves it empty.
  arena release();

  /// The bytes in use, counting the unused ends of older blocks.
  [[nodiscard]] std::size_t size() const { return older_ + used_; }

  /// Keeps the newest block, so that an arena cleared for each row stops allocating.
  [[gnu::always_inline]] void clear() {
    if (older_ != 0) [[unlikely]] {
      drop_old_blocks();
    }
    used_ = 0;
  }

 private:
  void add_block(std::size_t bytes);
  void drop_old_blocks();

  std::vector<memory_block> blocks_;
  std::size_t older_ = 0;
  std::size_t used_ = 0;
};

/// An arena in an object that workers copy. A copy starts empty.
struct scratch_arena : arena {
  scratch_arena() = default;
  scratch_arena(scratch_arena const& /*other*/) : scratch_arena() {}
};

}  // namespace sluice::detail
