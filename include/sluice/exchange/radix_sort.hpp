#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/support/bytes.hpp>
#include <sluice/support/padded_vector.hpp>

namespace sluice::detail {

inline constexpr std::size_t max_insertion_sort_size = 20;

/// Moves `count` items to `to`, which may be `from`, in stable order.
template <class T, class Less>
[[gnu::always_inline]] inline void insertion_sort(T* from, T* to, std::size_t count, Less less) {
  for (std::size_t i = 0; i < count; ++i) {
    T item = std::move(from[i]);
    std::size_t at = i;
    for (; at > 0 && less(item, to[at - 1]); --at) to[at] = std::move(to[at - 1]);
    to[at] = std::move(item);
  }
}

/// Sorts fewer than 2^32 items stably by a 64-bit word. It scatters them into about as many buckets
/// as there are items, over just the range that the words span, and then inserts them.
template <class T, class Word>
void radix_sort(T* items, T* scratch, std::size_t count, Word word) {
  auto const less = [word](T const& a, T const& b) { return word(a) < word(b); };
  if (count <= max_insertion_sort_size) {
    insertion_sort(items, items, count, less);
    return;
  }
  std::uint64_t min_word = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t max_word = 0;
  bool ascending = true;
  for (T const& item : std::span(items, count)) {
    ascending &= word(item) >= max_word;
    min_word = std::min(min_word, word(item));
    max_word = std::max(max_word, word(item));
  }
  if (ascending) return;

  constexpr int max_bits = 11;
  int const bits = std::min(std::bit_width(count) + 1, max_bits);
  int const shift = std::max(std::bit_width(max_word - min_word) - bits, 0);
  auto const bucket = [&](T const& item) { return (word(item) - min_word) >> shift; };

  std::array<std::uint32_t, 1 << max_bits> table;  // NOLINT(*-member-init): only part is used.
  std::span const offsets(table.data(), ((max_word - min_word) >> shift) + 1);
  std::fill(offsets.begin(), offsets.end(), 0);
  for (T const& item : std::span(items, count)) ++offsets[bucket(item)];
  std::uint32_t largest = 0;
  for (std::uint32_t start = 0; std::uint32_t& offset : offsets) {
    largest = std::max(largest, offset);
    start += std::exchange(offset, start);
  }
  for (T& item : std::span(items, count)) {
    std::uint32_t const offset = offsets[bucket(item)]++;
    scratch[offset] = std::move(item);
  }
  if (largest > max_insertion_sort_size && shift > 0) {
    for (std::uint32_t start = 0; std::uint32_t const end : offsets) {
      if (end - start > max_insertion_sort_size) {
        radix_sort(scratch + start, items + start, end - start, word);
      }
      start = end;
    }
  }
  insertion_sort(scratch, items, count, less);
}

/// Puts padded byte strings in stable order, eight bytes at a time.
class key_sorter {
 public:
  struct [[gnu::packed, gnu::aligned(4)]] item {
    std::uint64_t word;
    std::uint32_t index;
  };

  /// The indices from 0 to `count`, in the order of `bytes_of(index)`, which `fetch(index)`
  /// prefetches. They last until the next call.
  template <class Bytes, class Fetch>
  std::span<item const> sort(std::size_t count, Bytes bytes_of, Fetch fetch) {
    items_.resize(count);
    scratch_.resize(count);
    for (std::uint32_t i = 0; i < count; ++i) items_[i].index = i;
    ties_.push_back({{items_.data(), count}, 0});
    while (!ties_.empty()) {
      tie const next = ties_.back();
      ties_.pop_back();
      // Ties are many and small, so the next ones are fetched while this one is sorted.
      if (constexpr std::size_t ahead = 6; ties_.size() >= ahead) {
        auto const upcoming = ties_[ties_.size() - ahead].items;
        for (item const& each : upcoming.first(std::min(upcoming.size(), lookahead)))
          fetch(each.index);
      }
      refine(next, bytes_of, fetch);
    }
    return {items_.data(), count};
  }

 private:
  /// Items whose first `offset` bytes are the same, or would be with zeros after the shorter ones.
  struct tie {
    std::span<item> items;
    std::size_t offset;
  };

  static constexpr std::size_t lookahead = 24;

  template <class Bytes, class Fetch>
  void refine(tie const& tied, Bytes bytes_of, Fetch fetch) {
    auto const [items, offset] = tied;
    bool any_bytes = false;
    bool any_later = false;
    std::size_t const first_size = items.empty() ? 0 : bytes_of(items[0].index).size();
    for (std::size_t upcoming = lookahead; item& each : items) {
      if (upcoming < items.size()) fetch(items[upcoming++].index);
      std::string_view const bytes = bytes_of(each.index);
      std::size_t const start = std::min(offset, bytes.size());
      std::size_t const left = bytes.size() - start;
      each.word = std::byteswap(load(bytes.data() + start) &
                                load(get_prefix_mask(std::min<std::size_t>(left, 8))));
      any_bytes |= left > 0;
      any_later |= bytes.size() != first_size || left > 8;
    }
    if (!any_bytes) {  // They differ at most in how many zeros they end with.
      for (item& each : items) each.word = bytes_of(each.index).size();
    }
    sort_words(tied, any_bytes && any_later);
  }

  /// Where the bytes `has_more_bytes`, items with the same word become ties.
  void sort_words(tie const& tied, bool has_more_bytes);

  padded_vector<item> items_;
  padded_vector<item> scratch_;
  std::vector<tie> ties_;
};

}  // namespace sluice::detail
