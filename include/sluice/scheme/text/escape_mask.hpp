#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include <sluice/scheme/text/structural_index.hpp>
#include <sluice/support/lanes.hpp>

namespace sluice::detail {

/// Clears every second bit of each run of `backslashes`, which leaves those that escape a byte.
/// `previous` is the result for the 64 bytes before.
constexpr std::uint64_t find_escaping_backslashes(std::uint64_t backslashes,
                                                  std::uint64_t previous) {
  constexpr std::uint64_t even_bits = 0x5555'5555'5555'5555;
  std::uint64_t const bits = backslashes & ~(previous >> 63);
  // Adding its first bit to a run clears it, which leaves the runs that start at even offsets.
  std::uint64_t const even_runs = bits & (bits + (bits & ~(bits << 1) & ~even_bits));
  return (even_runs & even_bits) | (bits & ~even_runs & ~even_bits);
}

/// Clears the separators and line feeds that a backslash escapes. The bitmap `quotes` marks the
/// backslashes.
struct mask_escaped_bytes {
  structural_index const& index;

  template <class Bytes>
  [[gnu::always_inline]] void run() const {
    using enum structural_index::bitmap;
    using words = typename vector_of<std::uint64_t, Bytes::lanes>::type;
    std::uint64_t* const backslashes = index[quotes].data();
    std::array const outputs{index[separators].data(), index[line_feeds].data()};
    std::size_t const word_count = index[quotes].size();
    *(backslashes - 1) = 0;
    for (std::size_t word = 0; word < word_count; word += Bytes::lanes) {
      words current;
      words previous;
      std::memcpy(&current, backslashes + word, sizeof current);
      std::memcpy(&previous, backslashes + word - 1, sizeof previous);
      words escaped = current << 1 | previous >> 63;
      if (has_any(escaped & current)) [[unlikely]] {
        drop_escaped_backslashes(backslashes + word, Bytes::lanes);
        std::memcpy(&current, backslashes + word, sizeof current);
        std::memcpy(&previous, backslashes + word - 1, sizeof previous);
        escaped = current << 1 | previous >> 63;
      }
      for (std::uint64_t* const output : outputs) {
        words bits;
        std::memcpy(&bits, output + word, sizeof bits);
        bits &= ~escaped;
        std::memcpy(output + word, &bits, sizeof bits);
      }
    }
  }

 private:
  /// That has been done to the word before `first`.
  static void drop_escaped_backslashes(std::uint64_t* first, std::size_t word_count) {
    for (std::uint64_t* word = first; word != first + word_count; ++word)
      *word = find_escaping_backslashes(*word, *(word - 1));
  }
};

}  // namespace sluice::detail
