#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>

#include <sluice/support/instruction_sets.hpp>
#include <sluice/support/lanes.hpp>
#include <sluice/support/padded_vector.hpp>

// The vector passes over one window of text, which starts with a record.
namespace sluice::detail {

/// A bit for each byte of a window. Each bitmap is zero from the window's end up to a whole number
/// of vectors.
class structural_index {
 public:
  enum bitmap : std::uint8_t {
    line_feeds,
    separators,
    quotes,
    quoted_line_feeds,
    inside_quotes,
    field_ends,
    bitmap_count,
  };

  /// `window` is padded.
  void reset(std::string_view window) {
    window_ = window;
    word_count_ = (window.size() + 511) / 512 * 8;
    words_.resize(bitmap_count * (word_count_ + margin));
  }

  [[nodiscard]] std::string_view get_window() const { return window_; }

  /// It has a spare word before its first.
  [[nodiscard]] std::span<std::uint64_t> operator[](bitmap which) const {
    return {words_.data() + which * (word_count_ + margin) + margin, word_count_};
  }

 private:
  static constexpr std::size_t margin = 8;

  std::string_view window_;
  std::size_t word_count_ = 0;
  padded_vector<std::uint64_t> words_;
};

/// Fills the bitmaps of line feeds, separators and quotes.
struct classify_bytes {
  /// The last two may also be true for bytes just past the window.
  struct result {
    bool has_quotes;
    bool has_returns;
    bool has_nul_or_non_ascii;
  };

  structural_index const& index;
  char separator;
  char quote;

  template <class Bytes>
  [[nodiscard, gnu::always_inline]] result run() const {
    using enum structural_index::bitmap;
    std::string_view const window = index.get_window();
    std::array const bitmaps{index[line_feeds], index[separators], index[quotes]};
    std::array const targets{'\n', separator, quote};
    std::size_t const word_count = (window.size() + 63) / 64;
    byte_minimum<std::int8_t, Bytes> min_byte;
    byte_minimum<std::uint8_t, Bytes> min_unlike_return;
    std::uint64_t any_quotes = 0;
    for (std::size_t word = 0; word < word_count; ++word) {
      char const* const bytes = window.data() + 64 * word;
      min_byte.add(bytes, 0);
      min_unlike_return.add(bytes, '\r');
      std::array const bits{Bytes::equal(bytes, targets[0]), Bytes::equal(bytes, targets[1]),
                            Bytes::equal(bytes, targets[2])};
      bitmaps[0][word] = bits[0];
      bitmaps[1][word] = bits[1];
      any_quotes |= bitmaps[2][word] = bits[2];
    }
    for (std::span<std::uint64_t> const bitmap : bitmaps) {
      for (std::size_t word = window.size() / 64; word < bitmap.size(); ++word)
        bitmap[word] &= word < word_count ? get_low_bits(window.size() % 64) : 0;
    }
    return {any_quotes != 0, !min_unlike_return.is_positive(), !min_byte.is_positive()};
  }

 private:
  /// The least `Byte` in each lane, which takes fewer instructions than a bitmap.
  template <class Byte, class Bytes>
  class byte_minimum {
   public:
    /// Takes 64 bytes, each XOR `flipped`.
    [[gnu::always_inline]] void add(char const* bytes, Byte flipped) {
#pragma GCC unroll 4
      for (std::size_t offset = 0; offset < 64; offset += size) {
        vector next;
        std::memcpy(&next, bytes + offset, size);
        next ^= flipped;
        min_ = next < min_ ? next : min_;
      }
    }

    [[nodiscard, gnu::always_inline]] bool is_positive() const { return !has_any(min_ ^ 1); }

   private:
    static constexpr std::size_t size = std::max<std::size_t>(8 * Bytes::lanes, 16);
    using vector = typename vector_of<Byte, size>::type;

    vector min_ = vector{} + 1;
  };
};

/// Follows standard quoting, on the guess that every quote opens or closes a field. It clears the
/// separators inside quotes, and moves the line feeds there to `quoted_line_feeds`.
struct mask_quoted_bytes {
  struct result {
    bool has_misplaced_quote;  ///< The guess was wrong.
    bool has_doubled_quote;
    bool has_quoted_line_feed;
    bool ends_inside_quotes;
  };

  structural_index const& index;
  bool has_returns;

  template <class Bytes>
  [[nodiscard, gnu::always_inline]] result run() const {
    using enum structural_index::bitmap;
    using words = typename vector_of<std::uint64_t, Bytes::lanes>::type;
    struct vector {
      [[gnu::always_inline]] explicit vector(std::uint64_t const* first) {
        std::memcpy(&bits, first, sizeof bits);
      }
      words bits;
    };
    mark_fields<Bytes>();
    std::uint64_t const* const quote_bits = index[quotes].data();
    std::uint64_t const* const inside_bits = index[inside_quotes].data();
    std::uint64_t const* const end_bits = index[field_ends].data();
    std::array const outputs{index[line_feeds].data(), index[separators].data(),
                             index[quoted_line_feeds].data()};
    std::size_t const word_count = index[quotes].size();
    words misplaced{};
    words doubled{};
    words any_quoted_line_feeds{};
    for (std::size_t word = 0; word < word_count; word += Bytes::lanes) {
      words const quote = vector(quote_bits + word).bits;
      words const inside = vector(inside_bits + word).bits;
      words const ends = vector(end_bits + word).bits;
      words const after_close =
          (quote & ~inside) << 1 |
          (vector(quote_bits + word - 1).bits & ~vector(inside_bits + word - 1).bits) >> 63;
      words const may_open = after_close | ends << 1 | vector(end_bits + word - 1).bits >> 63;
      misplaced |= (quote & inside & ~may_open) | (after_close & ~(ends | quote));
      doubled |= after_close & quote;

      words const all_line_feeds = vector(outputs[0] + word).bits;
      words const outer_line_feeds = all_line_feeds & ~inside;
      words const outer_separators = vector(outputs[1] + word).bits & ~inside;
      words const inner_line_feeds = all_line_feeds & inside;
      any_quoted_line_feeds |= inner_line_feeds;
      std::memcpy(outputs[0] + word, &outer_line_feeds, sizeof(words));
      std::memcpy(outputs[1] + word, &outer_separators, sizeof(words));
      std::memcpy(outputs[2] + word, &inner_line_feeds, sizeof(words));
    }
    return {has_any(misplaced), has_any(doubled), has_any(any_quoted_line_feeds),
            inside_bits[word_count - 1] >> 63 != 0};
  }

 private:
  /// Fills `inside_quotes` and `field_ends`. A field ends just before the window, and just after
  /// it.
  template <class Bytes>
  [[gnu::always_inline]] void mark_fields() const {
    using enum structural_index::bitmap;
    std::string_view const window = index.get_window();
    std::span const inside = index[inside_quotes];
    std::span const ends = index[field_ends];
    std::array const inputs{index[quotes].data(), index[line_feeds].data(),
                            index[separators].data()};
    *(inputs[0] - 1) = *(inside.data() - 1) = 0;
    *(ends.data() - 1) = UINT64_MAX;
    std::uint64_t carry = 0;
    for (std::size_t word = 0; word < inside.size(); ++word) {
      carry = 0 - ((inside[word] = Bytes::prefix_parity(inputs[0][word]) ^ carry) >> 63);
      ends[word] = inputs[1][word] | inputs[2][word];
    }
    for (std::size_t offset = 0; has_returns && offset < window.size(); offset += 64)
      ends[offset / 64] |=
          Bytes::equal(&window[offset], '\r') & Bytes::equal(&window[offset] + 1, '\n');
    if (window.size() / 64 < ends.size())
      ends[window.size() / 64] |= ~get_low_bits(window.size() % 64);
  }
};

}  // namespace sluice::detail
