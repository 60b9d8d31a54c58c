// The number parsers against the C library and plain arithmetic.
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>

#include "fuzzing.hpp"

using namespace fuzzing;
using sluice::detail::int128;

namespace {

/// `[sign]digits[.digits]` as a count of 10^-scale, if it is a whole one.
std::optional<int128> plain_units(std::string_view text, int scale) {
  bool const negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  int128 units = 0;
  int digits = 0;
  bool after_point = false;
  for (char const c : text) {
    if (c == '.' && !std::exchange(after_point, true)) continue;
    if (c < '0' || c > '9' || units > UINT64_MAX) return std::nullopt;
    ++digits;
    if (after_point && scale == 0) {
      if (c != '0') return std::nullopt;
      continue;
    }
    units = units * 10 + (c - '0');
    scale -= after_point ? 1 : 0;
  }
  for (; scale > 0; --scale) units *= 10;
  return digits == 0 ? std::nullopt : std::optional(negative ? -units : units);
}

template <class T>
bool fits(std::optional<int128> value) {
  return value && *value >= std::numeric_limits<T>::min() &&
         *value <= std::numeric_limits<T>::max();
}

template <class T>
void check_integer(std::string const& text) {
  auto const expected = plain_units(text, 0);
  auto const found = read_field<T>(text);
  if (found)
    require(expected == *found && read_field<T>(printed(*found)) == found, "a wrong integer");
  bool const must_read =
      text.find('.') == std::string::npos && (std::is_signed_v<T> || text[0] != '-');
  if (must_read) require(found.has_value() == fits<T>(expected), "a rejected integer");
}

template <int Scale>
void check_decimal(std::string const& text) {
  auto const found = read_field<sluice::decimal<Scale>>(text);
  if (found)
    require(read_field<sluice::decimal<Scale>>(printed(*found)) == found, "a misprinted decimal");
  if (text.find_first_of("eE") != std::string::npos) {
    double const near = std::strtod(text.c_str(), nullptr);
    require(!found || std::fabs(static_cast<double>(*found) - near) <= 1e-14 * std::fabs(near),
            "a wrong exponent");
    return;
  }
  auto const expected = plain_units(text, Scale);
  require(found ? expected == found->units() : !fits<std::int64_t>(expected), "a wrong decimal");
}

template <class T>
void check_float(std::string const& text, T (*reference)(char const*, char**)) {
  char* end = nullptr;
  T const expected = reference(text.c_str(), &end);
  bool const is_whole = !text.empty() && end == text.c_str() + text.size();
  if (auto const found = read_field<T>(text)) {
    require(is_whole && printed(*found) == printed(expected), "a wrong float");
    require(std::isnan(*found) || read_field<T>(printed(*found)) == found, "a misprinted float");
  } else {
    require(!is_whole || !std::isnormal(expected) ||
                text.find_first_not_of("0123456789+-.eE") != std::string::npos,
            "a rejected float");
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  std::string const text(data, data + size);
  // The references know neither the spaces around a field nor the minus sign of Unicode.
  if (sluice::detail::trimmed(text).size() != size || text.starts_with("−")) return -1;
  // Nor the accounting notation, which must read as the same number with a minus sign.
  if (bool const is_enclosed = text.starts_with('(') && text.ends_with(')');
      is_enclosed || text.ends_with('-')) {
    std::string_view const magnitude = sluice::detail::trimmed(
        std::string_view(text).substr(0, size - 1).substr(is_enclosed ? 1 : 0));
    require(read_field<sluice::decimal<2>>(text) ==
                read_field<sluice::decimal<2>>("-" + std::string(magnitude)),
            "a wrong negative amount");
    return 0;
  }
  check_integer<std::int8_t>(text);
  check_integer<std::int32_t>(text);
  check_integer<std::int64_t>(text);
  check_integer<std::uint64_t>(text);
  check_decimal<0>(text);
  check_decimal<2>(text);
  check_decimal<15>(text);
  check_float<float>(text, std::strtof);
  check_float<double>(text, std::strtod);
  return 0;
}
