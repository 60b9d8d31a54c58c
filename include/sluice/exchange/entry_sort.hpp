#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include <sluice/exchange/memory_run.hpp>
#include <sluice/exchange/packed_key.hpp>
#include <sluice/exchange/radix_sort.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/padded_vector.hpp>

// Sorts the entries of a hash table by key. It depends only on the key's type, so most jobs share
// a few instances.
namespace sluice::detail {

/// The indices of `count` keys, which lie `stride` bytes apart from `first` on, in key order.
template <class Key>
[[gnu::noinline]] std::span<key_sorter::item const> sort_strided_keys(Key const* first,
                                                                      std::size_t count,
                                                                      std::size_t stride,
                                                                      key_sorter& sorter) {
  auto const get_key = [=](std::size_t index) {
    return reinterpret_cast<Key const*>(reinterpret_cast<char const*>(first) + index * stride);
  };
  return sorter.sort(
      count, [=](std::size_t index) { return get_key(index)->bytes(); },
      [=](std::size_t index) { prefetch(get_key(index)); });
}

#ifdef SLUICE_INSTANCE
SLUICE_INSTANCE std::span<key_sorter::item const> sort_strided_keys(packed_key<1, false> const*,
                                                                    std::size_t, std::size_t,
                                                                    key_sorter&);
SLUICE_INSTANCE std::span<key_sorter::item const> sort_strided_keys(packed_key<2, false> const*,
                                                                    std::size_t, std::size_t,
                                                                    key_sorter&);
SLUICE_INSTANCE std::span<key_sorter::item const> sort_strided_keys(packed_key<3, true> const*,
                                                                    std::size_t, std::size_t,
                                                                    key_sorter&);
#endif

template <class Key, class Value>
std::span<key_sorter::item const> sort_entry_indices(
    padded_vector<keyed<Key, Value>> const& entries, key_sorter& sorter) {
  return sort_strided_keys(entries.empty() ? nullptr : &entries[0].key, entries.size(),
                           sizeof(entries[0]), sorter);
}

/// Calls `visit` with each entry, in key order.
template <class Key, class Value, class Visit>
void visit_in_key_order(padded_vector<keyed<Key, Value>> const& entries, Visit visit) {
  constexpr std::size_t lookahead = 16;
  key_sorter sorter;
  auto const order = sort_entry_indices(entries, sorter);
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i + lookahead < order.size()) prefetch(entries.data() + order[i + lookahead].index);
    visit(entries[order[i].index]);
  }
}

/// The entries' indices, in key order.
template <class Key, class Value>
padded_vector<std::uint32_t> list_in_key_order(padded_vector<keyed<Key, Value>> const& entries) {
  key_sorter sorter;
  padded_vector<std::uint32_t> indices(entries.size());
  for (std::uint32_t* next = indices.data();
       key_sorter::item const& each : sort_entry_indices(entries, sorter))
    *next++ = each.index;
  return indices;
}

}  // namespace sluice::detail
