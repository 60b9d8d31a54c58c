#pragma once

#include <bit>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>

#include <fast_float/fast_float.h>

#include <sluice/support/text_buffer.hpp>
#include <sluice/value/number/digits.hpp>
#include <sluice/value/number/integer.hpp>
#include <sluice/value/number/number_lanes.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {
namespace detail {

/// The double with the same shortest digits as `value`. Every version of fmt prints a double with
/// an exponent from 1e16, so a float that is printed through this does not depend on the version.
double widen_shortest(float value);

/// The shortest text that reads back the same.
void print_shortest(double value, text_buffer& out);

void print_shortest(float value, text_buffer& out);

}  // namespace detail

template <class T>
  requires std::same_as<T, float> || std::same_as<T, double>
struct value_traits<T> {
  static constexpr bool is_number = true;
  static constexpr std::string_view alphabet = "+-.0123456789einfa";
  using key = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;

  static std::optional<T> parse(std::string_view raw_field) {
    raw_field = detail::without_plus(raw_field);
    T value{};
    auto const [end, status] = fast_float::from_chars(raw_field.begin(), raw_field.end(), value);
    if (status != std::errc{} || end != raw_field.end()) return std::nullopt;
    if (std::isinf(value) || value == 0) {  // Only if the field says so, and not by going past T.
      auto const mantissa = raw_field.substr(0, raw_field.find_first_of("eE"));
      if (mantissa.find_first_of("123456789") != std::string_view::npos) return std::nullopt;
    }
    return value;
  }

  [[gnu::always_inline]] static bool parse_quickly(std::string_view raw_field, T& value) {
    return detail::read_in_one_lane<value_traits>(raw_field, value);
  }

  /// Where digits and divisor are both exact in `T`, division gives the correctly rounded value.
  /// A double has digits enough that rounding it again to a float does no harm.
  template <std::size_t Count>
  [[gnu::always_inline]] static void from_lanes(detail::number_lanes<Count>& numbers, T* values) {
    using lanes = detail::number_lanes<Count>;
    numbers.invalid |= numbers.digits >> (limits::digits - 1);
    if constexpr (sizeof(T) == 4)
      numbers.invalid |= (detail::powers_of_ten[10] - numbers.divisor) >> 63;
    typename lanes::reals digits;
    typename lanes::reals divisor;
    lanes::to_reals(numbers.digits, digits);
    lanes::to_reals(numbers.divisor, divisor);
    auto const bits = __builtin_bit_cast(typename lanes::words, digits / divisor) | numbers.negative
                                                                                        << 63;
    lanes::template store_as<T>(__builtin_bit_cast(typename lanes::reals, bits), values);
  }

  static std::string expected() {
    return sizeof(T) == 8 ? "a number that a double can hold" : "a number that a float can hold";
  }

  static void print(T value, text_buffer& out) { detail::print_shortest(value, out); }

  // The two zeros share a key, and so do all NaNs, which come last.
  static key to_key(T value) {
    if (std::isnan(value)) return ~key{0};
    auto const bits = std::bit_cast<key>(value + T{0});
    return (bits & sign) != 0 ? ~bits : bits | sign;
  }
  static T from_key(key bits) { return std::bit_cast<T>((bits & sign) != 0 ? bits ^ sign : ~bits); }

 private:
  using limits = std::numeric_limits<T>;
  static constexpr key sign = key{1} << (8 * sizeof(T) - 1);
};

}  // namespace sluice
