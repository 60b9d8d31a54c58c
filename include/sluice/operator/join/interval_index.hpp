#pragma once

#include <cstddef>
#include <limits>
#include <span>

#include <sluice/support/function_ref.hpp>
#include <sluice/support/padded_vector.hpp>

// Finds the build rows of one key that a range condition may accept, without a pass over them all.
namespace sluice::detail {

struct interval {
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
};

/// Sorted by `bounds.min`, entries are an implicit binary tree whose roots are the middles.
struct interval_entry {
  interval bounds;
  double subtree_max;
  double prefix_max;  ///< Of this entry and all before it.
  std::size_t row_index;
};

/// A key with fewer rows has no index.
inline constexpr std::size_t min_indexed_rows = 16;

/// Fills `entries`, given the interval of each row.
void build_interval_index(std::span<interval_entry> entries,
                          function_ref<interval(std::size_t)> get_interval);

/// One worker's searches.
class interval_search {
 public:
  /// Calls `visit` with the index of each of `row_count` rows that may overlap `get_query()`, until
  /// it returns false. Without `entries`, any may. If `is_ordered`, the indices ascend.
  [[gnu::always_inline]] void for_each_candidate(std::span<interval_entry const> entries,
                                                 std::size_t row_count, bool is_ordered,
                                                 auto const& get_query, auto const& visit) {
    if (!entries.empty()) {
      search(entries, get_query(), is_ordered, visit);
      return;
    }
    for (std::size_t index = 0; index < row_count && visit(index); ++index) {
    }
  }

 private:
  void search(std::span<interval_entry const> entries, interval query, bool is_ordered,
              function_ref<bool(std::size_t)> visit);

  padded_vector<std::size_t> indices_;
};

}  // namespace sluice::detail
