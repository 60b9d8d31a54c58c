#pragma once

namespace sluice::detail {

/// The base of buffers that give one row for each, in sort order, and so can be chained.
struct ordered_window {
  static constexpr bool needs_order = true;
  static constexpr bool one_row_for_each = true;
};

}  // namespace sluice::detail
