#pragma once

#include <bit>

#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/support/instruction_sets.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

struct count_equal_bytes {
  std::string_view text;
  char byte;

  template <class Bytes>
  [[nodiscard, gnu::always_inline]] std::uint64_t run() const {
    std::uint64_t count = 0;
    for (std::size_t at = 0; at < text.size(); at += 64) {
      std::size_t const left = text.size() - at;
      auto const matches = Bytes::equal(text.data() + at, byte) & get_low_bits(left);
      count += static_cast<std::uint64_t>(std::popcount(matches));
    }
    return count;
  }
};

SLUICE_INLINE std::uint64_t count_bytes(std::string_view text, char byte) {
  return run_with(get_widest_instruction_set(), count_equal_bytes{text, byte});
}

}  // namespace sluice::detail
