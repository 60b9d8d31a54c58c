#pragma once

#include <sluice/exchange/radix_sort.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void key_sorter::sort_words(tie const& tied, bool has_more_bytes) {
  auto const [items, offset] = tied;
  radix_sort(items.data(), scratch_.data(), items.size(), [](item const& i) { return i.word; });
  for (std::size_t first = 0, last = 0; has_more_bytes && first < items.size(); first = last) {
    while (last < items.size() && items[last].word == items[first].word) ++last;
    if (last - first > 1) ties_.push_back({items.subspan(first, last - first), offset + 8});
  }
}

}  // namespace sluice::detail
