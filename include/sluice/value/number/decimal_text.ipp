#pragma once

#include <algorithm>
#include <charconv>
#include <iterator>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/number/decimal_text.hpp>

namespace sluice::detail {

SLUICE_INLINE std::optional<int128> parse_units(std::string_view raw_field, int scale) {
  raw_field = without_plus(raw_field);
  std::string units = consume(raw_field, "-") ? "-0" : "0";

  std::ptrdiff_t zeros = scale;
  if (auto const e = raw_field.find_first_of("eE"); e != std::string_view::npos) {
    auto const exponent = value_traits<std::int8_t>::parse(raw_field.substr(e + 1));
    if (!exponent || raw_field.find('.', e) != std::string_view::npos) return std::nullopt;
    zeros += *exponent;
    raw_field = raw_field.substr(0, e);
  }
  auto const whole = raw_field.substr(0, raw_field.find('.'));
  auto const fraction = raw_field.substr(std::min(whole.size() + 1, raw_field.size()));
  if (!all_digits(whole) || !all_digits(fraction) || whole.size() + fraction.size() == 0) {
    return std::nullopt;
  }
  units.append(whole).append(fraction);
  zeros -= std::ssize(fraction);
  if (units.find_first_not_of("-0") == std::string::npos) return 0;
  for (; zeros < 0 && units.ends_with('0'); ++zeros) units.pop_back();
  if (zeros < 0) return std::nullopt;
  units.append(static_cast<std::size_t>(zeros), '0');
  int128 count = 0;
  if (std::from_chars(units.data(), units.data() + units.size(), count).ec != std::errc{})
    return std::nullopt;
  return count;
}

SLUICE_INLINE void print_wide_units(int128 units, int scale, text_buffer& out) {
  constexpr std::size_t max_size = 41;
  char* const start = out.prepare(max_size);
  char* const end = std::to_chars(start, start + max_size, units).ptr;
  std::copy_backward(end - scale, end, end + 1);
  end[-scale] = '.';
  out.extend_to(scale == 0 ? end : end + 1);
}

SLUICE_INLINE std::string describe_decimal(int digit_count, int scale) {
  return format_message("a number with at most {} digits before the point and {} after",
                        digit_count - scale, scale);
}

}  // namespace sluice::detail
