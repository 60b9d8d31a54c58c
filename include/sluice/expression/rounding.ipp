#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <sluice/expression/rounding.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

template <std::floating_point T>
T round_digits(T magnitude, int decimals) {
  std::array<char, 64> text{};
  std::string_view const digits(
      text.data(),
      std::to_chars(text.begin(), text.end(), magnitude, std::chars_format::fixed).ptr);
  std::size_t const kept_size =
      std::min(digits.find('.'), digits.size()) + 1 + static_cast<std::size_t>(decimals);
  if (kept_size >= digits.size()) return magnitude;
  std::uint64_t units = 0;  // There are at most 17 significant digits.
  for (char const digit : digits.substr(0, kept_size)) {
    if (digit != '.') units = 10 * units + static_cast<std::uint64_t>(digit - '0');
  }
  if (digits[kept_size] >= '5') ++units;
  std::string const rounded = format_message("{}e-{}", units, decimals);
  std::from_chars(rounded.data(), rounded.data() + rounded.size(), magnitude);
  return magnitude;
}

SLUICE_INLINE float round_printed_digits(float magnitude, int decimals) {
  return round_digits(magnitude, decimals);
}

SLUICE_INLINE double round_printed_digits(double magnitude, int decimals) {
  return round_digits(magnitude, decimals);
}

}  // namespace sluice::detail
