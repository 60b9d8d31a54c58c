#include <sluice/support/bit_offsets.hpp>

#include "support.hpp"

TEST_CASE("each instruction set lists the set bits of a bitmap of any density") {
  using namespace sluice::detail;
  testing::random_generator random(5);
  std::string const upcoming(1024, ' ');
  for (std::size_t density = 0; density <= 64; ++density) {
    std::array<std::uint64_t, 16> bitmap{};
    std::vector<std::uint32_t> expected;
    for (std::uint32_t index = 0; index < 1024; ++index) {
      if (random.below(64) >= density) continue;
      bitmap[index / 64] |= 1ULL << index % 64;
      expected.push_back(index);
    }
    for (auto const set :
         {instruction_set::baseline, instruction_set::avx2, instruction_set::avx512}) {
      if (set > get_widest_instruction_set()) continue;
      std::vector<std::uint32_t> actual(expected.size() + 64);
      actual.resize(static_cast<std::size_t>(
          run_with(set, list_set_bits{bitmap, actual.data(), upcoming.data()}) - actual.data()));
      CHECK(actual == expected);
    }
  }
}
