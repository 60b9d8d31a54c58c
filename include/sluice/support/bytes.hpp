#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string_view>
#include <utility>

#include <sluice/support/assert.hpp>

namespace sluice::detail {

static_assert(std::endian::native == std::endian::little, "Sluice needs a little-endian machine.");

/// Text that moves through a flow is *padded*: this many bytes after its end may be read. That lets
/// parsers, keys and writers load whole words, whatever the length.
inline constexpr std::size_t padding = 128;

/// For assertions. It reads the last byte of the padding, which AddressSanitizer then checks.
inline bool is_padded(std::string_view text) {
  if (text.data() == nullptr) return false;
  [[maybe_unused]] char const last =
      static_cast<char volatile const*>(text.data())[text.size() + padding - 1];
  return true;
}

__extension__ using int128 = __int128;
__extension__ using uint128 = unsigned __int128;

template <class T = std::uint64_t>
[[gnu::always_inline]] inline T load(char const* from) {
  T value;
  std::memcpy(static_cast<void*>(&value), from, sizeof value);
  return value;
}

template <class T>
[[gnu::always_inline]] inline void store(char* to, T value) {
  std::memcpy(to, static_cast<void const*>(&value), sizeof value);
}

/// Asks for each cache line of an object, up to eight.
template <class T>
[[gnu::always_inline]] inline void prefetch(T const* object) {
  auto const* const bytes = reinterpret_cast<char const*>(object);
  [bytes]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
    (__builtin_prefetch(bytes + 64 * I), ...);
  }(std::make_index_sequence<std::min<std::size_t>((sizeof(T) + 63) / 64, 7)>{});
  // An object that divides a line evenly is usually an array's element, and so lies in one.
  if constexpr (64 % sizeof(T) != 0) __builtin_prefetch(bytes + sizeof(T) - 1);
  // GCC takes a function that only prefetches for one with no effect, and drops the calls to it.
  __asm__ volatile("");
}

/// A word with `byte` in each of its eight bytes.
constexpr std::uint64_t repeated(unsigned char byte) { return 0x0101010101010101ULL * byte; }

/// The top bit of each byte of a word that is `byte`.
constexpr std::uint64_t match_bytes(std::uint64_t word, unsigned char byte) {
  std::uint64_t const differences = word ^ repeated(byte);
  return ~(((differences & repeated(0x7F)) + repeated(0x7F)) | differences) & repeated(0x80);
}

/// The address of `count` bytes of ones followed by zeros, `padding` bytes in all.
inline char const* get_prefix_mask(std::size_t count) {
  SLUICE_ASSERT(count <= padding);
  // The ones end in the middle of a cache line, so that a short mask does not span two.
  constexpr std::size_t one_count = padding + 32;
  alignas(64) static constexpr auto ones_then_zeros = [] {
    std::array<char, one_count + padding> bytes{};
    for (std::size_t i = 0; i < one_count; ++i) bytes[i] = '\xFF';
    return bytes;
  }();
  return ones_then_zeros.data() + one_count - count;
}

/// Sixteen bytes, which every 64-bit machine can compare at once.
using byte_vector = unsigned char __attribute__((vector_size(16)));

/// Whether `test` holds for any byte of padded text. It is given each vector and its offset.
[[gnu::always_inline]] inline bool any_vector(std::string_view text, auto test) {
  SLUICE_ASSERT(is_padded(text));
  byte_vector found{};
  std::size_t done = 0;
  for (; text.size() - done > sizeof found; done += sizeof found) {
    found |= std::bit_cast<byte_vector>(test(load<byte_vector>(text.data() + done), done));
  }
  found |= std::bit_cast<byte_vector>(test(load<byte_vector>(text.data() + done), done)) &
           load<byte_vector>(get_prefix_mask(text.size() - done));
  auto const halves = std::bit_cast<std::array<std::uint64_t, 2>>(found);
  return (halves[0] | halves[1]) != 0;
}

/// Whether `test`, which compares a vector, holds for any byte of padded text.
[[gnu::always_inline]] inline bool any_byte(std::string_view text, auto test) {
  return any_vector(text,
                    [test](byte_vector bytes, std::size_t /*offset*/) { return test(bytes); });
}

/// `text` must be padded.
[[gnu::always_inline]] inline bool is_ascii(std::string_view text) {
  return !any_byte(text, [](byte_vector bytes) { return bytes > 0x7F; });
}

/// The index of the first byte that a comparison has set, or else the vector's size.
[[gnu::always_inline]] inline std::size_t find_first_mark(byte_vector marks) {
#if defined(__x86_64__)
  using chars = char __attribute__((vector_size(16)));
  return static_cast<std::size_t>(std::countr_zero(
      static_cast<std::uint32_t>(__builtin_ia32_pmovmskb128(std::bit_cast<chars>(marks))) |
      1U << 16));
#else
  return static_cast<std::size_t>(__builtin_ctzg(std::bit_cast<uint128>(marks), 128)) / 8;
#endif
}

/// The offset of the first byte of padded text for which `test`, which compares a vector, holds. At
/// least the text's size if there is none.
[[gnu::always_inline]] inline std::size_t find_byte(std::string_view text, auto test) {
  for (std::size_t offset = 0;; offset += sizeof(byte_vector)) {
    std::size_t const index =
        find_first_mark(std::bit_cast<byte_vector>(test(load<byte_vector>(text.data() + offset))));
    if (index < sizeof(byte_vector)) return offset + index;
    if (offset + sizeof(byte_vector) >= text.size()) return text.size();
  }
}

/// As `any_byte`, while it copies the text to a padded place.
[[gnu::always_inline]] inline bool copy_and_test(std::string_view text, char* to, auto test) {
  return any_vector(text, [to, test](byte_vector bytes, std::size_t offset) {
    store(to + offset, bytes);
    return test(bytes);
  });
}

/// Copies padded text to a padded place, with no call.
[[gnu::always_inline]] inline void copy_padded(std::string_view text, char* to) {
  copy_and_test(text, to, [](byte_vector /*bytes*/) { return byte_vector{}; });
}

/// Whether `text` is a view into `whole`.
[[gnu::always_inline]] inline bool is_subrange(std::string_view text, std::string_view whole) {
  constexpr std::less_equal<> in_order;
  return in_order(whole.data(), text.data()) &&
         in_order(text.data() + text.size(), whole.data() + whole.size());
}

}  // namespace sluice::detail
