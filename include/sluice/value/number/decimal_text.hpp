#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <sluice/support/bytes.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/number/decimal.hpp>
#include <sluice/value/number/digits.hpp>
#include <sluice/value/number/integer.hpp>
#include <sluice/value/number/number_lanes.hpp>
#include <sluice/value/traits.hpp>

// How decimals are read, printed and encoded as keys.
namespace sluice {

namespace detail {

/// The count of 10^-scale that `[sign]digits[.digits][e[sign]digits]` spells, if it is whole.
std::optional<int128> parse_units(std::string_view raw_field, int scale);

/// Prints a count of 10^-scale that needs more than 64 bits.
void print_wide_units(int128 units, int scale, text_buffer& out);

template <class Decimal>
std::optional<Decimal> parse_decimal(std::string_view raw_field) {
  auto const units = parse_units(raw_field, Decimal::scale);
  if (!units || !Decimal::can_hold(*units)) return std::nullopt;
  return Decimal::from_units(*units);
}

std::string describe_decimal(int digit_count, int scale);

}  // namespace detail

template <int Scale>
struct value_traits<decimal<Scale>> {
  static constexpr bool is_number = true;
  static constexpr std::string_view alphabet = "-.0123456789";
  using type = decimal<Scale>;

  static std::optional<type> parse(std::string_view raw_field) {
    return detail::parse_decimal<type>(raw_field);
  }

  [[gnu::always_inline]] static bool parse_quickly(std::string_view raw_field, type& value) {
    return detail::read_in_one_lane<value_traits>(raw_field, value);
  }

  /// It scales in doubles, which are exact for powers of ten and for units under 2^52.
  template <std::size_t Count>
  [[gnu::always_inline]] static void from_lanes(detail::number_lanes<Count>& numbers,
                                                type* values) {
    using lanes = detail::number_lanes<Count>;
    constexpr std::uint64_t one = type::units_per_one;
    typename lanes::reals digits;
    typename lanes::reals divisor;
    typename lanes::words units;
    lanes::to_reals(numbers.digits, digits);
    lanes::to_reals(numbers.divisor, divisor);
    lanes::to_words(digits * (static_cast<double>(one) / divisor), units);
    numbers.invalid |= (numbers.digits | units) >> 52 | (one - numbers.divisor) >> 63;
    numbers.template store_signed<std::int64_t>(units, values);
  }

  static std::string expected() { return detail::describe_decimal(18, Scale); }

  static void print(type value, text_buffer& out) {
    constexpr std::uint64_t one = type::units_per_one;
    bool const negative = value.units() < 0;
    auto const magnitude = detail::with_sign(static_cast<std::uint64_t>(value.units()), negative);
    char* to = out.prepare(42);
    *to = '-';
    to = detail::write_number(to + negative, magnitude / one);
    if constexpr (Scale > 0) {  // A leading 1 keeps the fraction's zeros, and becomes the point.
      char* const point = to;
      to = detail::write_number(to, one + magnitude % one);
      *point = '.';
    }
    out.extend_to(to);
  }

  static std::uint64_t to_key(type value) { return count::to_key(value.units()); }
  static type from_key(std::uint64_t key) { return type::from_units(count::from_key(key)); }

 private:
  using count = value_traits<std::int64_t>;
};

template <int Scale>
struct value_traits<wide_decimal<Scale>> {
  static constexpr bool is_number = true;
  static constexpr std::string_view alphabet = value_traits<decimal<Scale>>::alphabet;
  using type = wide_decimal<Scale>;

  static std::optional<type> parse(std::string_view raw_field) {
    return detail::parse_decimal<type>(raw_field);
  }
  static std::string expected() { return detail::describe_decimal(38, Scale); }

  static void print(type value, text_buffer& out) {
    if (decimal<Scale>::can_hold(value.units())) {
      value_traits<decimal<Scale>>::print(value, out);
    } else {
      detail::print_wide_units(value.units(), Scale, out);
    }
  }

  static detail::uint128 to_key(type value) {
    return static_cast<detail::uint128>(value.units()) ^ sign;
  }
  static type from_key(detail::uint128 key) {
    return type::from_units(static_cast<detail::int128>(key ^ sign));
  }

 private:
  static constexpr detail::uint128 sign = detail::uint128{1} << 127;
};

}  // namespace sluice
