#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>

#include <sluice/operator/join/interval_index.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

inline double set_subtree_maxima(std::span<interval_entry> entries) {
  if (entries.empty()) return -std::numeric_limits<double>::infinity();
  std::size_t const middle = entries.size() / 2;
  return entries[middle].subtree_max =
             std::max({entries[middle].bounds.max, set_subtree_maxima(entries.first(middle)),
                       set_subtree_maxima(entries.subspan(middle + 1))});
}

SLUICE_INLINE void build_interval_index(std::span<interval_entry> entries,
                                        function_ref<interval(std::size_t)> get_interval) {
  for (std::size_t index = 0; index < entries.size(); ++index)
    entries[index] = {get_interval(index), 0, 0, index};
  std::sort(entries.begin(), entries.end(), [](interval_entry const& a, interval_entry const& b) {
    return a.bounds.min != b.bounds.min ? a.bounds.min < b.bounds.min : a.row_index < b.row_index;
  });
  set_subtree_maxima(entries);
  for (double max = -std::numeric_limits<double>::infinity(); interval_entry& each : entries)
    each.prefix_max = max = std::max(max, each.bounds.max);
}

/// Returns false once `visit` has.
bool visit_overlaps(std::span<interval_entry const> entries, interval query, auto const& visit) {
  while (!entries.empty()) {
    std::size_t const middle = entries.size() / 2;
    interval_entry const& root = entries[middle];
    if (root.subtree_max < query.min) break;
    if (root.bounds.min > query.max) {
      entries = entries.first(middle);
      continue;
    }
    if (root.bounds.max >= query.min && !visit(root.row_index)) return false;
    if (middle != 0 && entries[middle / 2].subtree_max >= query.min &&
        !visit_overlaps(entries.first(middle), query, visit))
      return false;
    entries = entries.subspan(middle + 1);
  }
  return true;
}

/// The same. Intervals that seldom nest need only a binary search, which has no branch to
/// mispredict.
void visit_candidates(std::span<interval_entry const> entries, interval query, auto const& visit) {
  constexpr std::size_t max_scan_length = 8;
  std::size_t end = 0;
  for (std::size_t size = entries.size(); size > 1; size -= size / 2)
    end += size / 2 * static_cast<std::size_t>(entries[end + size / 2].bounds.min <= query.max);
  if (entries[end].bounds.min <= query.max) ++end;
  if (end > max_scan_length && entries[end - max_scan_length].prefix_max >= query.min) {
    visit_overlaps(entries, query, visit);
    return;
  }
  for (; end > 0 && entries[end - 1].prefix_max >= query.min; --end) {
    if (entries[end - 1].bounds.max >= query.min && !visit(entries[end - 1].row_index)) return;
  }
}

SLUICE_INLINE void interval_search::search(std::span<interval_entry const> entries, interval query,
                                           bool is_ordered, function_ref<bool(std::size_t)> visit) {
  if (!is_ordered) {
    visit_candidates(entries, query, visit);
    return;
  }
  indices_.clear();
  visit_candidates(entries, query, [this](std::size_t index) {
    indices_.push_back(index);
    return true;
  });
  if (indices_.size() > 1) std::sort(indices_.begin(), indices_.end());
  for (std::size_t const index : indices_) {
    if (!visit(index)) return;
  }
}

}  // namespace sluice::detail
