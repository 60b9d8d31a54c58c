#pragma once

#include <utility>

#include <sluice/support/arena.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_DEFAULTED arena::arena(arena&& other) noexcept = default;

SLUICE_DEFAULTED arena& arena::operator=(arena&& other) noexcept = default;

SLUICE_DEFAULTED arena::~arena() = default;

SLUICE_INLINE arena arena::release() { return std::exchange(*this, {}); }

SLUICE_INLINE void arena::add_block(std::size_t bytes) {
  constexpr std::size_t smallest = 1024;
  constexpr std::size_t largest = (std::size_t{8} << 20) - padding;
  std::size_t const usual = blocks_.empty() ? smallest : 2 * blocks_.back().size();
  older_ += blocks_.empty() ? 0 : blocks_.back().size();
  blocks_.emplace_back(std::max(bytes, std::min(usual, largest)));
  used_ = 0;
}

SLUICE_INLINE void arena::drop_old_blocks() {
  blocks_.erase(blocks_.begin(), blocks_.end() - 1);
  older_ = 0;
}

}  // namespace sluice::detail
