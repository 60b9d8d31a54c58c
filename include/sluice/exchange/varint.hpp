#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <sluice/support/bytes.hpp>

// Aggregators' contexts are mostly small numbers in wide words. Each word is spilled as a byte that
// says how many of its bytes are significant, and then those bytes.
namespace sluice::detail {

/// The capacity that `encode_varints` writes in and `decode_varints` reads from.
constexpr std::size_t get_max_varint_bytes(std::size_t size) { return (size + 7) / 8 * 9; }

/// Encodes padded `bytes`, and returns the end of the output.
char* encode_varints(std::string_view bytes, char* output);

/// Writes `size` bytes, rounded up to whole words.
[[gnu::always_inline]] inline void decode_varints(char const* input, char* output,
                                                  std::size_t size) {
  for (std::size_t offset = 0; offset < size; offset += 8) {
    auto const significant = load<std::uint8_t>(input);
    std::uint64_t const word = load(input + 1) & load(get_prefix_mask(significant));
    store(output + offset, word >> 1 ^ (0 - (word & 1)));
    input += 1 + significant;
  }
}

}  // namespace sluice::detail
