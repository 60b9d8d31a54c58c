#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/traits.hpp>

// The one order of values, and the encoding whose bytes compare in that order.
//
// A nullable value starts with a byte, 0 for null and 1 otherwise. An integer key follows in big-
// endian order, as zeros for null. A text key is escaped (0 as 1 1, 1 as 1 2) and ends with a 0,
// unless it is ascending and nothing follows it. The first byte is inverted where nulls come last,
// and the others where the value is descending.
namespace sluice::detail {

template <class T>
inline constexpr bool has_text_key = is_text<key_type<plain_t<T>>>;

/// Whether a value can be rebuilt from its key. A float's key forgets the sign of zero.
template <class T>
inline constexpr bool has_exact_key = !std::is_floating_point_v<plain_t<T>>;

/// The bytes in a value's encoding, apart from any text.
template <class T>
inline constexpr std::size_t fixed_key_bytes =
    (is_nullable<T> ? 1 : 0) + (has_text_key<T> ? 0 : sizeof(key_type<plain_t<T>>));

template <bool Inverted, std::unsigned_integral Bits>
constexpr Bits inverted_if(Bits bits) {
  return Inverted ? static_cast<Bits>(~bits) : bits;
}

/// The first byte of a nullable value.
template <bool NullsLast, class T>
constexpr std::uint8_t encode_presence(std::optional<T> const& value) {
  return inverted_if<NullsLast>(static_cast<std::uint8_t>(value.has_value()));
}

/// Appends the parts of a key to a buffer.
struct key_writer {
  text_buffer& out;

  [[gnu::always_inline]] void put(std::unsigned_integral auto bits) const {
    char* const to = out.prepare(sizeof bits);
    store(to, std::byteswap(bits));
    out.extend_to(to + sizeof bits);
  }

  template <bool Descending, bool Last, bool Padded>
  [[gnu::always_inline]] void put_text(std::string_view text) const {
    if constexpr (Last && !Descending && Padded) {
      out.append_padded(text);
    } else if constexpr (Last && !Descending) {
      out.append(text);
    } else {
      char* const start = out.prepare(2 * text.size() + 1);
      char* end = start + text.size();
      if (!Padded || copy_and_test(text, start, [](byte_vector bytes) { return bytes <= 1; })) {
        end = escape(text, start);
      }
      *end++ = 0;
      if (Descending) std::for_each(start, end, [](char& c) { c = static_cast<char>(~c); });
      out.extend_to(end);
    }
  }

  static char* escape(std::string_view text, char* to);
};

template <bool Descending, bool NullsLast, bool Last, class T>
[[gnu::always_inline]] inline void encode_key(T const& value, auto& writer) {
  using traits = value_traits<plain_t<T>>;
  if constexpr (is_nullable<T>) {
    writer.put(encode_presence<NullsLast>(value));
  }
  if constexpr (has_text_key<T>) {
    if (is_null(value)) return;
    writer.template put_text<Descending, Last, is_text<T>>(traits::to_key(plain(value)));
  } else {
    using bits = key_type<plain_t<T>>;
    writer.put(inverted_if<Descending>(is_null(value) ? bits{0} : traits::to_key(plain(value))));
  }
}

/// Whether the keys of these values take at most a word together.
template <class... Ts>
inline constexpr bool fits_one_word =
    !(has_text_key<Ts> || ...) && (fixed_key_bytes<Ts> + ...) <= 8;

/// A word that is equal for just the equal values.
template <class... Ts>
  requires fits_one_word<Ts...>
[[gnu::always_inline]] inline std::uint64_t pack_word(Ts const&... values) {
  uint128 word = 0;
  ((word = word << (8 * fixed_key_bytes<Ts>) | value_traits<Ts>::to_key(values)), ...);
  return static_cast<std::uint64_t>(word);
}

/// Bytes that are equal for just the equal values: one text itself, or else a view of `scratch`.
template <class... Ts>
[[gnu::always_inline]] inline std::string_view encode_values([[maybe_unused]] text_buffer& scratch,
                                                             Ts const&... values) {
  if constexpr (sizeof...(Ts) == 1 && (is_text<Ts> && ...)) {
    return (values, ...);
  } else {
    scratch.clear();
    key_writer const writer{scratch};
    (encode_key<false, false, false>(values, writer), ...);
    return scratch.view();
  }
}

/// Takes the parts of a key from its padded bytes. Text that must be decoded goes to `storage`.
struct key_reader {
  std::string_view rest;
  arena& storage;

  template <std::unsigned_integral Bits>
  Bits take() {
    Bits const bits = std::byteswap(load<Bits>(rest.data()));
    rest.remove_prefix(sizeof bits);
    return bits;
  }

  template <bool Descending, bool Last>
  [[gnu::always_inline]] std::string_view take_text() {
    if (Last && !Descending) return rest;
    if constexpr (!Descending) {  // Most text is short, and has nothing to decode.
      auto const marks =
          std::bit_cast<std::array<std::uint64_t, 2>>(load<byte_vector>(rest.data()) <= 1);
      auto const size = static_cast<std::size_t>(marks[0] != 0 ? std::countr_zero(marks[0])
                                                               : 64 + std::countr_zero(marks[1])) /
                        8;
      if (size < sizeof(byte_vector) && rest[size] == 0)
        return std::exchange(rest, rest.substr(size + 1)).substr(0, size);
    }
    return take_any_text<Descending>();
  }

  template <bool Descending>
  [[gnu::noinline]] std::string_view take_any_text() {
    std::string_view const encoded = rest.substr(0, rest.find(Descending ? '\xFF' : '\0'));
    rest.remove_prefix(encoded.size() + 1);
    if (!Descending && encoded.find('\1') == std::string_view::npos) return encoded;

    char* const text = storage.allocate(encoded.size());
    auto const at = [&](std::size_t i) { return Descending ? ~encoded[i] : encoded[i]; };
    std::size_t size = 0;
    for (std::size_t i = 0; i < encoded.size(); ++i) {
      text[size++] = static_cast<char>(at(i) == 1 ? at(++i) - 1 : at(i));
    }
    return {text, size};
  }
};

template <bool Descending, bool NullsLast, bool Last, class T>
T decode_key(key_reader& reader) {
  if constexpr (is_nullable<T>) {
    if (inverted_if<NullsLast>(reader.take<std::uint8_t>()) != 0) {
      return decode_key<Descending, NullsLast, Last, plain_t<T>>(reader);
    }
    reader.rest.remove_prefix(fixed_key_bytes<plain_t<T>>);
    return std::nullopt;
  } else if constexpr (has_text_key<T>) {
    return value_traits<T>::from_key(reader.take_text<Descending, Last>());
  } else {
    return value_traits<T>::from_key(inverted_if<Descending>(reader.take<key_type<T>>()));
  }
}

}  // namespace sluice::detail

namespace sluice {

/// The order of grouping and sorting: null first, text by bytes, -0.0 equal to 0.0, NaN last.
template <class T>
  requires ordered_value<detail::plain_t<T>>
std::strong_ordering compare_values(T const& a, T const& b) {
  if constexpr (detail::is_nullable<T>) {
    return a && b ? compare_values(*a, *b) : a.has_value() <=> b.has_value();
  } else {
    return value_traits<T>::to_key(a) <=> value_traits<T>::to_key(b);
  }
}

}  // namespace sluice
