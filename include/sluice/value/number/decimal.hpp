#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <concepts>
#include <cstdint>
#include <string>
#include <type_traits>

#include <sluice/schema/diagnostic_text.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/number/digits.hpp>
#include <sluice/value/number/integer.hpp>

namespace sluice {

namespace detail {

/// The greatest count of 38 digits.
inline constexpr int128 max_wide_units = int128{powers_of_ten[19]} * powers_of_ten[19] - 1;

/// `a * b`, for counts of `Bits` bits. A product of two 64-bit counts needs no check.
template <int Bits>
constexpr int128 multiply_units(int128 a, int128 b) {
  if constexpr (Bits == 64) {
    return a * b;
  } else {
    int128 product = 0;
    if (__builtin_mul_overflow(a, b, &product))
      fail<overflow_error>("a result has more than 38 digits");
    return product;
  }
}

template <int Bits>
constexpr int128 add_units(int128 a, int128 b) {
  int128 sum = 0;
  if (__builtin_add_overflow(a, b, &sum) && Bits != 64)
    fail<overflow_error>("a result has more than 38 digits");
  return sum;
}

}  // namespace detail

/// An exact number with `Scale` digits after the point, kept as a count of its last digit that has
/// `Bits` bits. Arithmetic is exact, and throws `sluice::overflow_error` where the result does not
/// fit. A result has 128 bits if an operand has.
template <int Scale, int Bits = 64>
  requires(Scale >= 0 && Scale <= 18 && (Bits == 64 || Bits == 128))
class decimal {
 public:
  using units_type = std::conditional_t<Bits == 64, std::int64_t, detail::int128>;
  static constexpr int scale = Scale;
  static constexpr int bits = Bits;
  static constexpr auto units_per_one = static_cast<std::int64_t>(detail::powers_of_ten[Scale]);

  constexpr decimal() = default;
  constexpr decimal(detail::integer auto whole)
      : decimal(from_units(detail::int128{whole} * units_per_one)) {}
  template <int Fewer, int OtherBits>
    requires(Fewer < Scale || (Fewer == Scale && OtherBits != Bits))
  constexpr decimal(decimal<Fewer, OtherBits> other)
      : decimal(from_units(other.template units_at<Scale>())) {}

  /// `decimal<2>(19.99)`. It throws if that would drop a digit, and may for more than 15 digits.
  constexpr explicit decimal(std::same_as<double> auto number) {
    for (std::int64_t one = 1;; one *= 10) {
      double const scaled = number * static_cast<double>(one);
      bool const is_exact = scaled > -0x1p51 && scaled < 0x1p51;
      if (!is_exact) break;
      auto const count = static_cast<std::int64_t>(scaled + (scaled < 0 ? -0.5 : 0.5));
      if (static_cast<double>(count) / static_cast<double>(one) == number) {
        *this = from_units(detail::int128{count} * (units_per_one / one));
        return;
      }
      if (one == units_per_one) break;
    }
    detail::fail("a double has too many digits for decimal<{}>. Round it first", Scale);
  }

  static constexpr bool can_hold(detail::int128 units) {
    return Bits == 64 ? static_cast<std::int64_t>(units) == units
                      : units >= -detail::max_wide_units && units <= detail::max_wide_units;
  }

  /// `decimal<2>::from_units(1999)` is 19.99.
  static constexpr decimal from_units(detail::int128 units) {
    if (!can_hold(units))
      detail::fail<overflow_error>("a result does not fit in {}decimal<{}>",
                                   Bits == 64 ? "" : "wide_", Scale);
    decimal value;
    value.units_ = std::bit_cast<storage>(static_cast<units_type>(units));
    return value;
  }

  [[nodiscard]] constexpr units_type units() const { return std::bit_cast<units_type>(units_); }

  template <int Finer>
  [[nodiscard]] constexpr detail::int128 units_at() const {
    return detail::multiply_units<Bits>(units(), decimal<Finer - Scale>::units_per_one);
  }

  constexpr explicit operator double() const {
    return static_cast<double>(units()) / static_cast<double>(units_per_one);
  }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"
  /// It only says what to write instead. Of the overloads of `std::abs`, it selects one.
  template <std::same_as<long long> Integer>
  operator Integer() const = delete (
      "sluice: a decimal is not a built-in number. Write abs(x), without std::. For other "
      "functions, convert it with static_cast<double>(x).");
#pragma GCC diagnostic pop

  friend constexpr decimal abs(decimal value) { return value < 0 ? -value : value; }

  constexpr decimal operator-() const { return from_units(-detail::int128{units()}); }
  constexpr decimal& operator+=(decimal other) { return *this = *this + other; }
  constexpr decimal& operator-=(decimal other) { return *this = *this - other; }

  template <int Other, int OtherBits, int Finer = std::max(Scale, Other),
            int Wider = std::max(Bits, OtherBits)>
  constexpr decimal<Finer, Wider> operator+(decimal<Other, OtherBits> other) const {
    return decimal<Finer, Wider>::from_units(
        detail::add_units<Wider>(units_at<Finer>(), other.template units_at<Finer>()));
  }
  template <int Other, int OtherBits, int Finer = std::max(Scale, Other),
            int Wider = std::max(Bits, OtherBits)>
  constexpr decimal<Finer, Wider> operator-(decimal<Other, OtherBits> other) const {
    return decimal<Finer, Wider>::from_units(
        detail::add_units<Wider>(units_at<Finer>(), -other.template units_at<Finer>()));
  }
  template <int Other, int OtherBits, int Wider = std::max(Bits, OtherBits)>
  constexpr decimal<Scale + Other, Wider> operator*(decimal<Other, OtherBits> other) const {
    return decimal<Scale + Other, Wider>::from_units(
        detail::multiply_units<Wider>(units(), other.units()));
  }

  friend constexpr decimal operator+(decimal a, detail::integer auto b) { return a.add_whole(b); }
  friend constexpr decimal operator+(detail::integer auto a, decimal b) { return b + a; }
  friend constexpr decimal operator-(decimal a, detail::integer auto b) {
    return a.add_whole(-detail::int128{b});
  }
  friend constexpr decimal operator-(detail::integer auto a, decimal b) {
    return from_units(detail::int128{a} * units_per_one - b.units());
  }
  friend constexpr decimal operator*(decimal a, detail::integer auto b) {
    return from_units(detail::multiply_units<Bits>(a.units(), b));
  }
  friend constexpr decimal operator*(detail::integer auto a, decimal b) { return b * a; }

  /// A quotient is seldom exact, so it is a double. Dividing by zero throws.
  template <int Other, int OtherBits, int Finer = std::max(Scale, Other)>
  constexpr double operator/(decimal<Other, OtherBits> other) const {
    return divide_units(units_at<Finer>(), other.template units_at<Finer>());
  }
  friend constexpr double operator/(decimal a, detail::integer auto b) {
    return divide_units(a.units(), detail::int128{b} * units_per_one);
  }
  friend constexpr double operator/(detail::integer auto a, decimal b) {
    return divide_units(detail::int128{a} * units_per_one, b.units());
  }

  template <int Other, int OtherBits, int Finer = std::max(Scale, Other)>
  constexpr std::strong_ordering operator<=>(decimal<Other, OtherBits> const& other) const {
    return saturate_units<Finer>(*this) <=> saturate_units<Finer>(other);
  }
  constexpr std::strong_ordering operator<=>(detail::integer auto whole) const {
    return detail::int128{units()} <=> detail::int128{whole} * units_per_one;
  }
  constexpr bool operator==(detail::integer auto whole) const {
    return std::is_eq(*this <=> whole);
  }
  template <int Other, int OtherBits>
  constexpr bool operator==(decimal<Other, OtherBits> const& other) const {
    return std::is_eq(*this <=> other);
  }

 private:
  /// Two words need no stricter alignment than any other field.
  using storage = std::conditional_t<Bits == 64, std::int64_t, std::array<std::uint64_t, 2>>;

  [[nodiscard]] constexpr decimal add_whole(detail::int128 whole) const {
    return from_units(units() + whole * units_per_one);
  }

  /// `value.units_at<Finer>()` or, where that would throw, a count beyond those of every decimal.
  template <int Finer, int Other, int OtherBits>
  static constexpr auto saturate_units(decimal<Other, OtherBits> value) {
    if constexpr (Finer == Other) {
      return value.units();
    } else {
      constexpr detail::int128 max_units =
          detail::max_wide_units / decimal<Finer - Other>::units_per_one;
      if (OtherBits != 64 && (value.units() > max_units || value.units() < -max_units))
        return (detail::max_wide_units + 1) * (value.units() < 0 ? -1 : 1);
      return value.template units_at<Finer>();
    }
  }

  static constexpr double divide_units(detail::int128 dividend, detail::int128 divisor) {
    if (divisor == 0) detail::fail_division_by_zero();
    return static_cast<double>(dividend) / static_cast<double>(divisor);
  }

  storage units_{};
};

/// A decimal of up to 38 digits, which is what a sum of decimals is. It converts to a `decimal`,
/// and throws if it does not fit.
template <int Scale>
using wide_decimal = decimal<Scale, 128>;

namespace detail {

template <class T>
inline constexpr bool is_decimal = false;
template <int Scale, int Bits>
inline constexpr bool is_decimal<decimal<Scale, Bits>> = true;

template <class T>
inline constexpr bool is_wide_decimal = false;
template <int Scale>
inline constexpr bool is_wide_decimal<wide_decimal<Scale>> = true;

template <int Scale, int Bits>
struct type_spelling<decimal<Scale, Bits>> {
  static constexpr std::string get() {
    std::string const spelling =
        simplify_spelling(std::string(get_compiler_spelling<decimal<Scale>>()));
    return substitute(
        "{}{}>", {Bits == 64 ? "" : "wide_", spelling.substr(0, spelling.find_first_of(",>"))});
  }
};

}  // namespace detail

}  // namespace sluice
