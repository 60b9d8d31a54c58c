#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

#include <sluice/scheme/text/row_selection.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void rejected_rows::add(std::size_t row, row_error error) {
  errors_.resize(max_batch_rows);
  errors_[row] = std::move(error);
  is_any_ = is_rejected_[row] = true;
}

SLUICE_INLINE void rejected_rows::retain(std::span<std::uint8_t const> rows) {
  if (!is_any_) return;
  compact_arrays(rows, is_rejected_.data(), errors_.data());
  std::fill(is_rejected_.begin() + std::ssize(rows), is_rejected_.end(), false);
}

SLUICE_INLINE bool row_selection::retain(std::span<std::uint8_t const> rows) {
  constexpr std::size_t min_rows_per_rejection = 24;
  if (rows.size() == size_) return false;
  if ((size_ - rows.size()) * min_rows_per_rejection <= size_) {
    // Each dropped row widens the gap between a kept row and its index.
    for (std::size_t gap = 0; gap < size_ - rows.size(); ++gap) {
      auto const next =
          std::partition_point(rows.begin(), rows.end(), [&](std::uint8_t const& row) {
            return row <= static_cast<std::size_t>(&row - rows.data()) + gap;
          });
      rejected.add(static_cast<std::size_t>(next - rows.begin()) + gap, {});
    }
    return false;
  }
  if (std::exchange(is_renumbered_, true)) {
    compact_arrays(rows, record_indices_.data());
  } else {
    std::copy(rows.begin(), rows.end(), record_indices_.begin());
  }
  rejected.retain(rows);
  size_ = rows.size();
  return true;
}

}  // namespace sluice::detail
