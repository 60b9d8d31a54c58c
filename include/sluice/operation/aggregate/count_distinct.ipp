#pragma once

#include <functional>

#include <boost/sort/pdqsort/pdqsort.hpp>

#include <sluice/operation/aggregate/count_distinct.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

template <class Item>
std::int64_t sort_and_count_unique(std::span<Item> items) {
  boost::sort::pdqsort_branchless(items.begin(), items.end(), std::less<>());
  return std::unique(items.begin(), items.end()) - items.begin();
}

SLUICE_INLINE std::int64_t count_distinct_items(std::span<hashed_text> items) {
  return sort_and_count_unique(items);
}

SLUICE_INLINE std::int64_t count_distinct_items(std::span<hashed_number> items) {
  return sort_and_count_unique(items);
}

}  // namespace sluice::detail
