#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <sluice/support/bytes.hpp>
#include <sluice/support/lanes.hpp>

// Turns a bitmap into the list of its set bits.
namespace sluice::detail {

/// Lists the set bits of 256 in vector lanes of 32. Each round takes the lowest bit of every lane,
/// and reads its index from the exponent of its value as a float.
class lane_bit_lister {
 public:
  static constexpr std::size_t word_count = 4;

  [[gnu::always_inline]] explicit lane_bit_lister(std::uint64_t const* words)
      : bytes_(reinterpret_cast<char const*>(words)) {
    std::memcpy(&remaining_, words, sizeof remaining_);
  }

  /// Writes `base` plus each index, and up to 12 entries past them. Returns their end, or null if a
  /// lane has more than 12 bits.
  template <std::size_t Step = 0>
  [[gnu::always_inline]] std::uint32_t* append(std::uint32_t* output, std::uint32_t base) {
    take_four_bits(indices_[Step]);
    if (!has_any(remaining_)) return write<Step + 1>(output, base);
    if constexpr (Step + 1 < max_steps) {
      return append<Step + 1>(output, base);
    } else {
      return nullptr;
    }
  }

 private:
  static constexpr std::size_t max_steps = 3;
  using lanes = vector_of<std::uint32_t, 8>::type;

  /// Sets the bytes of each lane of `indices` to the indices of its next four bits.
  [[gnu::always_inline]] void take_four_bits(lanes& indices) {
    using bytes = vector_of<std::uint8_t, 32>::type;
    lanes exponents{};
#pragma GCC unroll 4
    for (int shift = 24; shift >= 0; shift -= 8) {
      auto const lowest =
          __builtin_bit_cast(vector_of<std::int32_t, 8>::type, remaining_ & ~(remaining_ - 1));
      remaining_ &= remaining_ - 1;
      exponents |=
          __builtin_bit_cast(lanes, __builtin_convertvector(lowest, vector_of<float, 8>::type))
              << 1 >>
          shift;
    }
    constexpr std::uint32_t float_bias = 127;
    lanes const corrections =
        ((lanes{0, 1, 2, 3, 4, 5, 6, 7} * 32 - float_bias) & 0xFF) * 0x01010101;
    indices = __builtin_bit_cast(
        lanes, __builtin_bit_cast(bytes, exponents) + __builtin_bit_cast(bytes, corrections));
  }

  template <std::size_t StepCount>
  [[gnu::always_inline]] std::uint32_t* write(std::uint32_t* output, std::uint32_t base) const {
    using four = vector_of<std::uint32_t, 4>::type;
    // Loading a lane from memory takes fewer instructions than extracting it from a register.
    auto const* indices = reinterpret_cast<char const*>(indices_.data());
    __asm__("" : "+r"(indices) : "m"(indices_));
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < 8; ++lane) {
#pragma GCC unroll 3
      for (std::size_t step = 0; step < StepCount; ++step) {
        auto const packed = __builtin_bit_cast(
            byte_vector, (four{load<std::uint32_t>(indices + 32 * step + 4 * lane), 0, 0, 0}));
        four const offsets =
            base + __builtin_bit_cast(
                       four, __builtin_shufflevector(packed, byte_vector{}, 0, 16, 16, 16, 1, 16,
                                                     16, 16, 2, 16, 16, 16, 3, 16, 16, 16));
        std::memcpy(output + 4 * step, &offsets, sizeof offsets);
      }
      output += std::popcount(load<std::uint32_t>(bytes_ + 4 * lane));
    }
    return output;
  }

  char const* bytes_;
  lanes remaining_;
  std::array<lanes, max_steps> indices_;
};

/// Appends the index of each set bit of `bitmap`, whose size is a multiple of four, and returns
/// their end. It may write 64 entries past that. It prefetches `bitmap.size()` cache lines of
/// `upcoming`.
struct list_set_bits {
  std::span<std::uint64_t const> bitmap;
  std::uint32_t* output;
  char const* upcoming;

  template <class Bytes>
  [[nodiscard, gnu::always_inline]] std::uint32_t* run() const {
    constexpr std::uint32_t stride = lane_bit_lister::word_count;
    list_set_bits task = *this;  // A local copy cannot be changed by the stores below.
    for (std::uint32_t first = 0; first < task.bitmap.size(); first += stride) {
#pragma GCC unroll 4
      for (std::size_t line = 0; line < stride; ++line)
        __builtin_prefetch(task.upcoming + 64 * (first + line));
      // It needs a lane for each word. AVX-512 has an instruction for this.
      if constexpr (Bytes::lanes == stride) {
        if (std::uint32_t* const end =
                lane_bit_lister(&task.bitmap[first]).append(task.output, 64 * first)) [[likely]] {
          task.output = end;
          continue;
        }
      }
      for (std::uint32_t index = first; index < first + stride; ++index)
        task.output = Bytes::append_offsets(task.output, task.bitmap[index], 64 * index);
    }
    return task.output;
  }
};

}  // namespace sluice::detail
