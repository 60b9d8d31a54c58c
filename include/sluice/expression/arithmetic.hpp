#pragma once

#include <chrono>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/expression/analysis.hpp>
#include <sluice/expression/durations.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/reciprocal.hpp>

namespace sluice {

namespace detail {

namespace diagnostic {

template <class Time, class Length>
struct average_month_added : check_error {
  static constexpr std::string get_message() {
    return "std::chrono::months and years are average lengths, and not calendar months. Write "
           "add_months(\"day\"_f, 3).";
  }
};

template <class A, class B>
struct too_many_decimals : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return substitute(
        "the product of {} and {}{} would have more than 18 digits after the point. Round a factor "
        "first, as in round<6>(\"x\"_f).",
        {spell_type<A>(), spell_type<B>(), where});
  }
};

}  // namespace diagnostic

template <class T>
concept plain_number_type = integer<T> || std::floating_point<T>;

template <class A, class B>
concept float_operands =
    plain_number_type<A> && plain_number_type<B> && !(integer<A> && integer<B>);

template <class A, class B>
concept decimal_operands =
    (is_decimal<A> && (is_decimal<B> || integer<B>)) || (integer<A> && is_decimal<B>);

/// Of a sum or a product. It is unsigned only where both operands are, and one needs that.
template <class A, class B>
using integer_result = std::conditional_t<std::is_unsigned_v<A> && std::is_unsigned_v<B> &&
                                              (sizeof(A) == 8 || sizeof(B) == 8),
                                          std::uint64_t, std::int64_t>;

[[noreturn, gnu::always_inline]] inline void fail_overflow(auto a, std::string_view symbol,
                                                           auto b) {
  fail<overflow_error>("{} {} {} overflows", a, symbol, b);
}

/// An infinity may come out of a computation only if one went in.
[[gnu::always_inline]] inline bool has_overflowed(double result, auto... operands) {
  return !std::isfinite(result) && (std::isfinite(operands) && ...);
}

/// `Operator::compute` on doubles.
template <class Operator>
[[gnu::always_inline]] inline double compute_floats(auto left, auto right) {
  auto const a = static_cast<double>(left);
  auto const b = static_cast<double>(right);
  double const result = Operator::compute(a, b);
  if (has_overflowed(result, a, b)) [[unlikely]] {
    fail_overflow(a, Operator::name(), b);
  }
  return result;
}

/// What `+`, `-` and `*` do with numbers. `Self` has `compute`, and `overflows` for integers.
template <class Self, int Precedence, bool MayBeUnsigned = true>
struct arithmetic_operator : scalar_function {
  static constexpr int precedence = Precedence;

  template <integer A, integer B>
  [[gnu::always_inline]] auto operator()(A a, B b) const {
    std::conditional_t<MayBeUnsigned, integer_result<A, B>, std::int64_t> result = 0;
    if (Self::overflows(a, b, result)) [[unlikely]] {
      fail_overflow(a, Self::name(), b);
    }
    return result;
  }

  template <class A, class B>
    requires float_operands<A, B>
  [[gnu::always_inline]] double operator()(A a, B b) const {
    return compute_floats<Self>(a, b);
  }

  template <class A, class B>
    requires decimal_operands<A, B> && requires(A a, B b) { Self::compute(a, b); }
  [[gnu::always_inline]] auto operator()(A a, B b) const {
    return Self::compute(a, b);
  }
};

/// What `+` and `-` do with times.
template <class Self, int Sign>
struct additive_operator : arithmetic_operator<Self, 5, Sign == 1> {
  using arithmetic_operator<Self, 5, Sign == 1>::operator();

  template <fixed_duration A, fixed_duration B>
  [[gnu::always_inline]] auto operator()(A a, B b) const {
    return add_durations(a, b, Sign);
  }

  template <instant A, fixed_duration B>
  [[gnu::always_inline]] auto operator()(A const& a, B b) const {
    return shift_time(shifted_time_t<A, B>(a), b, Sign);
  }

  template <class A, class B>
    requires instant<plain_t<A>> && calendar_duration<plain_t<B>>
  static constexpr diagnostic::average_month_added<A, B> diagnose() {
    return {};
  }
};

struct addition : additive_operator<addition, 1> {
  using additive_operator::operator();
  static constexpr std::string_view name() { return "+"; }
  [[gnu::always_inline]] static auto compute(auto a, auto b) { return a + b; }
  [[gnu::always_inline]] static bool overflows(auto a, auto b, auto& result) {
    return __builtin_add_overflow(a, b, &result);
  }

  template <fixed_duration A, instant B>
  [[gnu::always_inline]] auto operator()(A a, B const& b) const {
    return shift_time(shifted_time_t<B, A>(b), a, 1);
  }
};

struct subtraction : additive_operator<subtraction, -1> {
  using additive_operator::operator();
  static constexpr std::string_view name() { return "-"; }
  [[gnu::always_inline]] static auto compute(auto a, auto b) { return a - b; }
  [[gnu::always_inline]] static bool overflows(auto a, auto b, auto& result) {
    return __builtin_sub_overflow(a, b, &result);
  }

  template <instant A, instant B>
  [[gnu::always_inline]] auto operator()(A const& a, B const& b) const {
    return add_durations(a.time_since_epoch(), b.time_since_epoch(), -1);
  }

  template <std::same_as<time_of_day> T>
  std::chrono::nanoseconds operator()(T a, T b) const {
    return a - b;
  }
};

struct multiplication : arithmetic_operator<multiplication, 6> {
  using arithmetic_operator::operator();
  static constexpr std::string_view name() { return "*"; }
  [[gnu::always_inline]] static auto compute(auto a, auto b) -> decltype(a * b) { return a * b; }
  [[gnu::always_inline]] static bool overflows(auto a, auto b, auto& result) {
    return __builtin_mul_overflow(a, b, &result);
  }

  template <fixed_duration A, integer B>
  [[gnu::always_inline]] auto operator()(A a, B b) const {
    return make_duration<common_duration<A, A>>((*this)(a.count(), b));
  }

  template <integer A, fixed_duration B>
  [[gnu::always_inline]] auto operator()(A a, B b) const {
    return (*this)(b, a);
  }

  template <class A, class B>
    requires is_decimal<plain_t<A>> && is_decimal<plain_t<B>>
  static constexpr diagnostic::too_many_decimals<A, B> diagnose() {
    return {};
  }
};

struct division : scalar_function {
  static constexpr int precedence = 6;
  static constexpr std::string_view name() { return "/"; }
  [[gnu::always_inline]] static double compute(double a, double b) { return a / b; }

  template <plain_number_type A, plain_number_type B>
  [[gnu::always_inline]] double operator()(A a, B b) const {
    if (b == 0) [[unlikely]] {
      fail_division_by_zero();
    }
    return compute_floats<division>(a, b);
  }

  template <class A, class B>
    requires decimal_operands<A, B>
  [[gnu::always_inline]] double operator()(A a, B b) const {
    return a / b;
  }

  template <fixed_duration A, fixed_duration B>
  [[gnu::always_inline]] double operator()(A a, B b) const {
    using unit = common_duration<A, B>;
    return (*this)(static_cast<double>(count_in<unit>(a)), static_cast<double>(count_in<unit>(b)));
  }
};

template <integer T>
[[gnu::always_inline]] constexpr std::uint64_t get_magnitude(T value) {
  return std::cmp_less(value, 0) ? 0 - static_cast<std::uint64_t>(value)
                                 : static_cast<std::uint64_t>(value);
}

/// Division towards zero, or its remainder, which has the sign of the dividend.
template <bool IsRemainder, bool HasConstantDivisor>
struct integer_division : scalar_function {
  static constexpr int precedence = IsRemainder ? 6 : 0;
  static constexpr std::string_view name() { return IsRemainder ? "%" : "quotient"; }
  [[nodiscard]] auto get_state() const { return name(); }

  template <integer A, integer B>
  [[gnu::always_inline]] auto operator()(A a, B b) const {
    if (b == 0) [[unlikely]] {
      fail_division_by_zero();
    }
    // Magnitudes serve every mix of signed and unsigned types, and the minimum over -1.
    std::uint64_t const whole = HasConstantDivisor ? constant.divide(get_magnitude(a))
                                                   : get_magnitude(a) / get_magnitude(b);
    std::uint64_t const magnitude =
        IsRemainder ? get_magnitude(a) - whole * get_magnitude(b) : whole;
    bool const is_negative = std::cmp_less(a, 0) != (!IsRemainder && std::cmp_less(b, 0));
    using result = integer_result<A, B>;
    if (magnitude > std::uint64_t{std::numeric_limits<result>::max()} + is_negative) [[unlikely]] {
      fail_overflow(a, "/", b);
    }
    return static_cast<result>(with_sign(magnitude, is_negative));
  }

  reciprocal constant{0};
};

template <bool IsRemainder, class B>
constexpr auto make_integer_division(auto const& a, B const& b) {
  if constexpr (integer<B>) {
    return make_expression(integer_division<IsRemainder, true>{{}, reciprocal(get_magnitude(b))}, a,
                           b);
  } else {
    return make_expression(integer_division<IsRemainder, false>{}, a, b);
  }
}

struct negation : scalar_function {
  static constexpr int precedence = 7;
  static constexpr std::string_view name() { return "-"; }

  template <class T>
    requires std::floating_point<T> || is_decimal<T>
  [[gnu::always_inline]] T operator()(T value) const {
    return -value;
  }

  template <class T>
    requires integer<T> || fixed_duration<T>
  [[gnu::always_inline]] auto operator()(T value) const {
    return subtraction{}(T{}, value);
  }
};

}  // namespace detail

// Integers give a 64-bit integer, but `/` gives a double. A result that does not fit, and a divisor
// of zero, are row errors.
template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator+(A const& a, B const& b) {
  return detail::make_expression(detail::addition{}, a, b);
}
template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator-(A const& a, B const& b) {
  return detail::make_expression(detail::subtraction{}, a, b);
}
template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator*(A const& a, B const& b) {
  return detail::make_expression(detail::multiplication{}, a, b);
}
template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator/(A const& a, B const& b) {
  return detail::make_expression(detail::division{}, a, b);
}
template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator%(A const& a, B const& b) {
  return detail::make_integer_division<true>(a, b);
}
template <field_expression Value>
constexpr auto operator-(Value const& value) {
  return detail::make_expression(detail::negation{}, value);
}

/// Divides integers, and rounds towards zero.
template <class Dividend, class Divisor>
  requires expression_operands<Dividend, Divisor>
constexpr auto quotient(Dividend const& dividend, Divisor const& divisor) {
  return detail::make_integer_division<false>(dividend, divisor);
}

}  // namespace sluice
