#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <utility>

#include <sluice/support/bytes.hpp>

// Vectors in the form that GCC and Clang share. They go by reference, since the way to pass one
// depends on the instruction set.
namespace sluice::detail {

template <class T, std::size_t Count>
struct vector_of {
  using type [[gnu::vector_size(Count * sizeof(T))]] = T;
};

template <class T>
struct vector_of<T, 1> {
  using type = T;
};

/// Whether any lane is not 0.
template <class Lanes>
[[gnu::always_inline]] inline bool has_any(Lanes const& lanes) {
  std::array<std::uint64_t, (sizeof lanes + 7) / 8> words{};
  std::memcpy(words.data(), &lanes, sizeof lanes);
  std::uint64_t all = 0;
  for (std::uint64_t const word : words) all |= word;
  return all != 0;
}

/// Multiplies the low half of each word by `factor`, for products under 2^32. That takes one
/// instruction, where few processors have one for 64-bit lanes.
template <class Words>
[[gnu::always_inline]] inline void multiply_small(Words& words, std::uint32_t factor) {
  if constexpr (sizeof(Words) == 8) {
    words = static_cast<std::uint32_t>(words * factor);
  } else {
    using halves = typename vector_of<std::uint32_t, sizeof(Words) / 4>::type;
    words = __builtin_bit_cast(
        Words, __builtin_bit_cast(halves, words) * __builtin_bit_cast(halves, Words{} + factor));
  }
}

/// Loads the word at `offset` of each of the padded texts at `starts`.
template <class Words>
[[gnu::always_inline]] inline void gather_words(char const* const* starts, std::size_t offset,
                                                Words& words) {
  [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
    words = Words{load(starts[I] + offset)...};
  }(std::make_index_sequence<sizeof(Words) / 8>{});
}

}  // namespace sluice::detail
