#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/exchange/packed_key.hpp>
#include <sluice/pipe/sort_by.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/assert.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/key.hpp>

namespace sluice::detail {

/// Builds a key of fixed width in registers. Once it is inlined, every offset is a constant.
template <std::size_t Words>
struct word_writer {
  std::array<std::uint64_t, Words> words{};
  std::size_t offset = 0;

  [[gnu::always_inline]] void put(std::unsigned_integral auto bits) {
    std::uint64_t const bytes = std::byteswap(bits);
    std::size_t const shift = offset % 8 * 8;
    words[offset / 8] |= bytes << shift;
    if (shift + 8 * sizeof bits > 64) words[offset / 8 + 1] = bytes >> (64 - shift);
    offset += sizeof bits;
  }

  [[gnu::always_inline]] void put(uint128 bits) {
    put(static_cast<std::uint64_t>(bits >> 64));
    put(static_cast<std::uint64_t>(bits));
  }
};

template <bool Descending, bool NullsLast, class T>
[[gnu::always_inline]] inline std::strong_ordering compare_keys(T const& a, T const& b) {
  if constexpr (is_nullable<T> && Descending != NullsLast) {
    if (!a || !b)
      return NullsLast ? b.has_value() <=> a.has_value() : a.has_value() <=> b.has_value();
  }
  return Descending ? compare_values(b, a) : compare_values(a, b);
}

/// Encodes, decodes and compares the `Order` fields of rows of `In`.
template <class In, class Order>
class key_codec;

template <class In, literal... Names, bool... Descending, bool... NullsLast>
class key_codec<In, ordering<key<Names, Descending, NullsLast>...>> {
  static constexpr std::size_t count = sizeof...(Names);
  static constexpr std::size_t texts = (std::size_t{has_text_key<type_of<In, Names>>} + ... + 0);
  static constexpr std::size_t fixed_bytes = (fixed_key_bytes<type_of<In, Names>> + ... + 0);
  static constexpr std::size_t text_bytes = texts == 0 ? 0 : std::max<std::size_t>(12 * texts, 24);
  static constexpr std::size_t words =
      std::clamp<std::size_t>((fixed_bytes + text_bytes + 7) / 8, 1, texts == 0 ? SIZE_MAX : 8);

  template <literal Name>
  static constexpr bool is_last = field_index<fields<Names...>, Name> + 1 == count;

 public:
  using schema = pick<In, fields<Names...>>;
  using packed = packed_key<words, texts != 0>;

  static constexpr bool is_fixed_width = texts == 0;

  /// Whether `pack` writes the encoding and reads it back. Other keys are built in registers.
  static constexpr bool is_encoded_in_memory =
      texts != 0 &&
      !(count == 1 &&
        ((std::is_same_v<plain_t<type_of<In, Names>>, std::string_view> && !Descending) && ...));
  /// Whether the order is that of `first_word`, which needs no bytes.
  static constexpr bool fits_word = texts == 0 && fixed_bytes <= 8;

  template <class Row>
  [[gnu::always_inline]] static void encode([[maybe_unused]] Row const& values,
                                            [[maybe_unused]] auto& writer) {
    (encode_key<Descending, NullsLast, is_last<Names>>(value_of<Names>(values), writer), ...);
  }

  /// A long key points into the row or into `scratch`.
  template <class Row>
  [[gnu::always_inline]] static packed pack(Row const& values, text_buffer& scratch,
                                            std::uint64_t seed) {
    if constexpr (texts == 0) {
      word_writer<words> writer;
      encode(values, writer);
      return packed(writer.words);
    } else if constexpr (!is_encoded_in_memory && fixed_bytes == 0) {
      return packed(value_of<Names...>(values), seed);  // Such text is its own encoding.
    } else {
      if constexpr (!is_encoded_in_memory) {
        // Nullable text.
        auto const& value = value_of<Names...>(values);
        std::string_view const text(value ? value->data() : get_prefix_mask(0),
                                    value ? value->size() : 0);
        if (text.size() + 1 < sizeof(packed)) [[likely]] {
          return packed::from_prefixed(encode_presence<NullsLast...>(value), text);
        }
      }
      scratch.clear();
      key_writer writer{scratch};
      encode(values, writer);
      return packed(scratch.view(), seed);
    }
  }

  /// The key that `encode` has written as the padded `bytes`.
  static packed pack_encoded(std::string_view bytes, [[maybe_unused]] std::uint64_t seed) {
    if constexpr (is_fixed_width) {
      SLUICE_ASSERT(bytes.size() >= fixed_bytes);
      std::array<std::uint64_t, words> padded{};
      std::memcpy(padded.data(), bytes.data(), fixed_bytes);
      return packed(padded);
    } else {
      return packed(bytes, seed);
    }
  }

  template <class Row>
  [[gnu::always_inline]] static std::uint64_t first_word(Row const& values)
    requires fits_word
  {
    word_writer<1> writer;
    encode(values, writer);
    return std::byteswap(writer.words[0]);
  }

  /// Text points into `encoded`, which must be padded, or into `storage`.
  static row_of<schema> decode(packed const& encoded, arena& storage) {
    [[maybe_unused]] key_reader reader{encoded.bytes(), storage};
    return row_of<schema>{
        std::in_place,
        decode_key<Descending, NullsLast, is_last<Names>, type_of<In, Names>>(reader)...};
  }

  template <class Row>
  [[gnu::always_inline]] static std::strong_ordering compare([[maybe_unused]] Row const& a,
                                                             [[maybe_unused]] Row const& b) {
    auto order = std::strong_ordering::equal;
    static_cast<void>((std::is_eq(order = compare_keys<Descending, NullsLast>(
                                      value_of<Names>(a), value_of<Names>(b))) &&
                       ...));
    return order;
  }
};

}  // namespace sluice::detail
