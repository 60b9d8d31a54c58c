#pragma once

#include <algorithm>
#include <bit>

#include <sluice/exchange/varint.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE char* encode_varints(std::string_view bytes, char* output) {
  for (std::size_t offset = 0; offset < bytes.size(); offset += 8) {
    std::uint64_t word = load(bytes.data() + offset) &
                         load(get_prefix_mask(std::min<std::size_t>(bytes.size() - offset, 8)));
    word = word << 1 ^ (0 - (word >> 63));  // Zigzag, so that a small negative number is small too.
    auto const size = static_cast<std::uint8_t>((std::bit_width(word) + 7) / 8);
    store(output, size);
    store(output + 1, word);
    output += 1 + size;
  }
  return output;
}

}  // namespace sluice::detail
