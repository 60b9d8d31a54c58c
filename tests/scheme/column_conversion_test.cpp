#include <array>
#include <deque>

#include "value/raw_fields.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// Numbers of any length, some of them spoilt.
std::string number_like(random_generator& random, std::size_t longest) {
  std::string text(random.below(longest + 1), '0');
  for (char& digit : text) digit = static_cast<char>(random.between('0', '9'));
  for (char const other : {'.', "-+.:/e \xB0\xFF"[random.below(9)]}) {
    if (!text.empty() && random.below(other == '.' ? 2 : 8) == 0)
      text[random.below(text.size())] = other;
  }
  if (!text.empty() && random.below(3) == 0) text[0] = '-';
  return text;
}

template <class T>
void check_lanes(detail::instruction_set set) {
  constexpr std::size_t count = 64;
  random_generator random(3);
  int accepted = 0;
  for (int round = 0; round < 150; ++round) {
    std::deque<padded> raw_fields;
    std::array<char const*, count> starts{};
    std::array<std::uint64_t, count> sizes{};
    detail::raw_column const spans{starts.data(), sizes.data(), count};
    for (std::size_t i = 0; i < count; ++i)
      spans.set(
          i, raw_fields.emplace_back(number_like(random, round % 2 == 0 ? 8 : 18), "7.-"[i % 3]));
    std::array<T, count> values{};
    std::array<std::uint64_t, count> declined{};
    REQUIRE(detail::run_with(
        set, detail::read_numbers<T, false>{spans, values.data(), declined.data()}));
    for (std::size_t i = 0; i < count; ++i) {
      if (declined[i] != 0) continue;
      ++accepted;
      auto const general = value_traits<T>::parse(spans[i]);
      if (!general || printed(*general) != printed(values[i])) FAIL(spans[i]);
    }
  }
  CHECK(accepted > 300);
}

}  // namespace

TEST_CASE("numbers read in lanes agree with the general parsers, in each instruction set") {
  for (auto set = 0; set <= static_cast<int>(detail::get_widest_instruction_set()); ++set) {
    [set]<class... Ts>(Ts... /*types*/) {
      (check_lanes<Ts>(static_cast<detail::instruction_set>(set)), ...);
    }(std::int8_t{}, 0U, 0, int64_t{}, 0.0F, 0.0, decimal<0>{}, decimal<2>{}, decimal<12>{});
  }
}
