#pragma once

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>

#include <sluice/expression/arithmetic.hpp>

namespace sluice {

namespace detail {

/// Rounds the shortest digits that read back as `magnitude`, which is positive and under 2^53.
float round_printed_digits(float magnitude, int decimals);
double round_printed_digits(double magnitude, int decimals);

/// Halves round away from zero.
template <int Decimals>
struct rounding : scalar_function {
  static constexpr std::string_view keyword = "round";
  static std::string name() { return format_message("round<{}>", Decimals); }

  template <integer T>
  T operator()(T value) const {
    return value;
  }

  template <std::floating_point T>
  T operator()(T value) const {
    constexpr auto scale = static_cast<double>(powers_of_ten[Decimals]);
    double const scaled = static_cast<double>(value) * scale;
    constexpr auto min_whole = static_cast<double>(1ULL << (std::numeric_limits<T>::digits - 1));
    // Past this, T cannot tell a half from the other values of the next digit.
    if (!(std::fabs(scaled) < min_whole / 16)) [[unlikely]] {
      if (!(std::fabs(value) < min_whole)) return value;
      return std::copysign(round_printed_digits(std::fabs(value), Decimals), value);
    }
    // The half is judged as the value prints: 1.005 rounds up, though the nearest double is below
    // it.
    double const below = std::floor(std::fabs(scaled));
    bool const goes_up = std::fabs(value) >= static_cast<T>((below + 0.5) / scale);
    return static_cast<T>(std::copysign((goes_up ? below + 1 : below) / scale, value) + 0.0);
  }

  template <int Scale, int Bits>
  decimal<Decimals, Bits> operator()(decimal<Scale, Bits> value) const {
    if constexpr (Scale <= Decimals) {
      return value;
    } else {
      constexpr int128 divisor = decimal<Scale - Decimals>::units_per_one;
      return decimal<Decimals, Bits>::from_units(
          (value.units() + (value < 0 ? -divisor : divisor) / 2) / divisor);
    }
  }
};

/// Rounds to a whole number: upwards if `Sign` is 1, and downwards if it is -1.
template <int Sign>
struct directed_rounding : scalar_function {
  static constexpr bool may_fail = false;
  static constexpr std::string_view name() { return Sign == 1 ? "ceil" : "floor"; }

  template <integer T>
  T operator()(T value) const {
    return value;
  }

  template <std::floating_point T>
  T operator()(T value) const {
    return (Sign == 1 ? std::ceil(value) : std::floor(value)) + T{0};
  }

  template <int Scale, int Bits>
  decimal<0, Bits> operator()(decimal<Scale, Bits> value) const {
    constexpr std::int64_t one = decimal<Scale>::units_per_one;
    return decimal<0, Bits>::from_units(value.units() / one +
                                        (value.units() % one * Sign > 0 ? Sign : 0));
  }
};

struct absolute_value : scalar_function {
  static constexpr std::string_view name() { return "abs"; }

  template <class T>
    requires std::invocable<negation, T>
  [[gnu::always_inline]] auto operator()(T value) const {
    if constexpr (std::floating_point<T>) {
      return std::fabs(value);
    } else if constexpr (std::is_unsigned_v<T>) {
      return value;
    } else {
      using result = decltype(negation{}(value));
      return value < T{} ? negation{}(value) : result{value};
    }
  }
};

}  // namespace detail

/// Rounds to `Decimals` digits after the point, with halves away from zero.
template <int Decimals = 0, field_expression Value>
  requires(Decimals >= 0 && Decimals <= 18)
constexpr auto round(Value const& value) {
  return detail::make_expression(detail::rounding<Decimals>{}, value);
}

template <field_expression Value>
constexpr auto floor(Value const& value) {
  return detail::make_expression(detail::directed_rounding<-1>{}, value);
}
template <field_expression Value>
constexpr auto ceil(Value const& value) {
  return detail::make_expression(detail::directed_rounding<1>{}, value);
}
template <field_expression Value>
constexpr auto abs(Value const& value) {
  return detail::make_expression(detail::absolute_value{}, value);
}

}  // namespace sluice
