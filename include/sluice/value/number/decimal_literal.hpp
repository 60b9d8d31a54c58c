#pragma once

#include <utility>

#include <sluice/support/ascii.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/value/number/decimal.hpp>

namespace sluice {
inline namespace literals {

/// An exact constant, with the scale that it is written in: `0.07_dec` is a `decimal<2>`.
template <char... Characters>
consteval auto operator""_dec() {
  static_assert(((detail::is_digit(Characters) || Characters == '.' || Characters == '\'') && ...),
                "sluice: a _dec literal has only digits and a point, as in 0.07_dec.");
  constexpr auto parsed = [] {
    std::pair<detail::int128, int> units_and_scale;
    for (bool is_fraction = false; char const character : {Characters...}) {
      is_fraction = is_fraction || character == '.';
      if (!detail::is_digit(character)) continue;
      units_and_scale.first = units_and_scale.first * 10 + (character - '0');
      units_and_scale.second += is_fraction ? 1 : 0;
    }
    return units_and_scale;
  }();
  static_assert(
      parsed.first <= INT64_MAX && parsed.second <= 18,
      "sluice: a _dec literal must fit in 64 bits, with at most 18 digits after the point.");
  return decimal<parsed.second>::from_units(parsed.first);
}

}  // namespace literals

}  // namespace sluice
