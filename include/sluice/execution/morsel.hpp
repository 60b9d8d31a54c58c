#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>

namespace sluice {

/// Identifies one morsel of a pipeline's input. Workers claim morsels in any interleaving, but each
/// worker's morsels come in input order, and every input has at least one.
struct morsel_id {
  static constexpr std::uint32_t max_inputs = 1U << 24;
  static constexpr std::size_t max_pipelines = 1023;

  std::uint32_t input = 0;
  std::uint32_t index = 0;  ///< Within the input.
  bool is_last = false;     ///< Of the input.
  /// The sequence number of the pipeline's first morsel. An operator that is in several pipelines
  /// gets their morsels one pipeline after another.
  std::uint64_t base = 0;

  /// `input_offset` is the number of the source's inputs that precede those of this process.
  static constexpr std::uint64_t get_base(std::uint64_t pipeline_index,
                                          std::uint64_t input_offset) {
    return pipeline_index << 54 | input_offset << 30;
  }

  static constexpr morsel_id after_all() {
    return {max_inputs - 1, 1U << 29, true, get_base(max_pipelines, 0)};
  }

  /// Grows with input order.
  [[nodiscard]] constexpr std::uint64_t get_sequence_number() const {
    return base + (std::uint64_t{input} << 30) + index;
  }

  /// Whether it comes next, where `expected` would within the same pipeline. One pipeline ends
  /// before the next starts.
  [[nodiscard]] constexpr bool is_next(morsel_id expected) const {
    return base == expected.base ? get_sequence_number() == expected.get_sequence_number()
                                 : input == 0 && index == 0;
  }

  [[nodiscard]] constexpr morsel_id next() const {
    return is_last ? morsel_id{input + 1, 0, false, base}
                   : morsel_id{input, index + 1, false, base};
  }
};

/// A row's position in the order of its group: sort order, then input order. It is only for
/// comparing.
class input_position {
 public:
  constexpr input_position() = default;
  constexpr explicit input_position(std::uint64_t sequence_number, std::uint64_t row_number)
      : sequence_number_(sequence_number), row_number_(row_number) {}

  friend constexpr auto operator<=>(input_position, input_position) = default;

 private:
  std::uint64_t sequence_number_ = 0;
  std::uint64_t row_number_ = 0;
};

namespace detail {

/// Hands out the morsels of a source that has one input and a known number of morsels.
class morsel_counter {
 public:
  explicit morsel_counter(std::size_t count) : count_(std::max<std::size_t>(count, 1)) {}

  [[nodiscard]] std::size_t get_count() const { return count_; }

  bool claim(morsel_id& morsel) {
    std::size_t const index = next_index_++;
    if (index >= count_) return false;
    morsel = {0, static_cast<std::uint32_t>(index), index + 1 == count_, morsel.base};
    return true;
  }

 private:
  std::size_t count_;
  std::atomic<std::size_t> next_index_ = 0;
};

}  // namespace detail
}  // namespace sluice
