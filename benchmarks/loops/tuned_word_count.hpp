#pragma once

#include <mutex>
#include <span>

#include "tuned.hpp"

namespace hand_written {

/// Returns how many words the first block has, and removes them from `lines`.
inline std::size_t take_words(std::string_view& lines, block_marks& marks, short_key* words) {
  std::size_t count = 0;
  std::size_t begin = 0;
  for (std::size_t const end : std::span(marks.data(), mark_block<true>(lines, ' ', marks))) {
    if (end > begin) words[count++] = short_key::of({lines.data() + begin, end - begin});
    begin = end + 1;
  }
  lines.remove_prefix(begin);
  return count;
}

/// A block's words are hashed and prefetched, and then counted.
inline void word_count(std::string const& from, std::string const& to) {
  constexpr int bits = 19;
  struct entry {
    short_key key;
    std::int64_t count;
  };
  input_file input(from);
  std::mutex mutex;
  std::vector<entry> all;
  on_each_thread([&](unsigned /*thread*/) {
    pages<entry> const table(1 << bits);
    pages<short_key> const words(block_bytes);
    block_marks marks;  // NOLINT(*-member-init)
    std::size_t keys = 0;
    for (auto lines = input.next_lines(); !lines.empty(); lines = input.next_lines()) {
      while (!lines.empty()) {
        std::size_t const count = take_words(lines, marks, words.data());
        for (std::size_t i = 0; i < count; ++i) {
          __builtin_prefetch(&table[words[i + 32].hash() >> (64 - bits)]);
          entry& found = find<bits>(table.data(), words[i]);
          if (found.count++ != 0) continue;
          found.key = words[i];
          require(++keys < 1 << (bits - 1), "too many words");
        }
      }
    }
    std::vector<entry> own;
    std::copy_if(table.data(), table.data() + (1 << bits), std::back_inserter(own),
                 [](entry const& e) { return e.count != 0; });
    auto const by_word = [](entry const& x, entry const& y) {
      return x.key.a != y.key.a ? __builtin_bswap64(x.key.a) < __builtin_bswap64(y.key.a)
                                : x.key.text() < y.key.text();
    };
    std::sort(own.begin(), own.end(), by_word);
    std::scoped_lock const lock(mutex);
    auto const middle = all.insert(all.end(), own.begin(), own.end());
    std::inplace_merge(all.begin(), middle, all.end(), by_word);
  });
  std::string text;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i + 1 < all.size() && all[i + 1].key == all[i].key) {
      all[i + 1].count += all[i].count;
    } else {
      text.append(all[i].key.text())
          .append(1, '\t')
          .append(std::to_string(all[i].count))
          .append(1, '\n');
    }
  }
  output_file output(to);
  output.write(0, text);
  output.sync();
}

}  // namespace hand_written
