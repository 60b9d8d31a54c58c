#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <sluice/support/row_error.hpp>

namespace sluice::detail {

inline constexpr std::size_t max_batch_rows = 256;

/// The records of a batch that give no row, each with its error if it has one.
class rejected_rows {
 public:
  void clear() {
    if (std::exchange(is_any_, false)) is_rejected_.fill(false);
  }

  [[nodiscard]] bool has(std::size_t row) const { return is_rejected_[row]; }

  /// The first from `row` on, or else `end`.
  [[nodiscard]] std::size_t next(std::size_t row, std::size_t end) const {
    return is_any_ ? static_cast<std::size_t>(
                         std::find(&is_rejected_[row], is_rejected_.begin() + end, true) -
                         is_rejected_.begin())
                   : end;
  }

  [[nodiscard]] bool any() const { return is_any_; }

  void add(std::size_t row, row_error error);
  /// Renumbers the rows as their indices in `rows`, which ascend and include each rejected one.
  void retain(std::span<std::uint8_t const> rows);

  row_error take_error(std::size_t row) { return std::move(errors_[row]); }

 private:
  std::array<bool, max_batch_rows> is_rejected_{};
  bool is_any_ = false;
  std::vector<row_error> errors_;
};

/// The records of a batch that the filters in a scan have kept. They are numbered from 0 as its
/// rows.
class row_selection {
 public:
  void reset(std::size_t record_count) {
    size_ = record_count;
    is_renumbered_ = false;
    rejected.clear();
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  [[nodiscard]] std::size_t get_record_index(std::size_t row) const {
    return is_renumbered_ ? record_indices_[row] : row;
  }
  /// Of every row, or nothing if each is the row's own index.
  [[nodiscard]] std::span<std::uint8_t const> get_record_indices() const {
    return {record_indices_.data(), is_renumbered_ ? size_ : 0};
  }

  /// Keeps only `rows`, which ascend and include each rejected one. Returns true if it has
  /// renumbered them, and the columns must follow. Where few are dropped, it is quicker to reject
  /// those without an error.
  bool retain(std::span<std::uint8_t const> rows);

  rejected_rows rejected;

 private:
  std::size_t size_ = 0;
  bool is_renumbered_ = false;
  std::array<std::uint8_t, max_batch_rows> record_indices_{};
};

/// Moves the elements at `rows`, which ascend, to the front of each array.
[[gnu::always_inline]] inline void compact_arrays(
    [[maybe_unused]] std::span<std::uint8_t const> rows, auto*... arrays) {
  for (std::size_t index = 0; index < rows.size(); ++index) {
    std::size_t const row = rows[index];
    if constexpr ((std::is_trivially_copyable_v<std::remove_pointer_t<decltype(arrays)>> && ...)) {
      ((arrays[index] = arrays[row]), ...);
    } else if (index != row) {
      ((arrays[index] = std::move(arrays[row])), ...);
    }
  }
}

}  // namespace sluice::detail
