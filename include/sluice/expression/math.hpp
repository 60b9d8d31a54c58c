#pragma once

#include <cmath>
#include <initializer_list>
#include <string>
#include <string_view>
#include <system_error>

#include <sluice/expression/analysis.hpp>
#include <sluice/expression/arithmetic.hpp>

// Roots, powers and logarithms of integers and floats. Each gives a double.
namespace sluice {

namespace detail {

namespace diagnostic {
template <class Function, class... Types>
struct decimal_in_float_function : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return substitute(
        "{} computes in doubles, and cannot take {}{}. Convert a decimal with cast<double>(...).",
        {get_function_name<Function>(), spell_types<Types...>(), where});
  }
};
}  // namespace diagnostic

/// Throws the `overflow_error` of a call. `code` says whether it is undefined or overflows.
[[noreturn]] void fail_float_function(std::string_view name,
                                      std::initializer_list<double> arguments, std::errc code);

/// `Self` has `compute` for doubles, and `is_undefined` for those outside its domain.
template <class Self>
struct float_function : scalar_function {
  [[gnu::always_inline]] double operator()(plain_number_type auto... operands) const {
    return compute_checked(static_cast<double>(operands)...);
  }

  template <class... Ts>
    requires(is_decimal<plain_t<Ts>> || ...)
  static constexpr diagnostic::decimal_in_float_function<Self, Ts...> diagnose() {
    return {};
  }

 private:
  [[gnu::always_inline]] static double compute_checked(auto... arguments) {
    if (Self::is_undefined(arguments...)) [[unlikely]] {
      fail_float_function(Self::name(), {arguments...}, std::errc::argument_out_of_domain);
    }
    double const result = Self::compute(arguments...);
    if (has_overflowed(result, arguments...)) [[unlikely]] {
      fail_float_function(Self::name(), {arguments...}, std::errc::result_out_of_range);
    }
    return result;
  }
};

struct square_root : float_function<square_root> {
  static constexpr std::string_view name() { return "sqrt"; }
  static bool is_undefined(double value) { return value < 0; }
  static double compute(double value) { return std::sqrt(value); }
};

struct exponentiation : float_function<exponentiation> {
  static constexpr std::string_view name() { return "pow"; }
  static bool is_undefined(double base, double exponent) {
    return (base == 0 && exponent < 0) || (base < 0 && std::floor(exponent) < exponent);
  }
  static double compute(double base, double exponent) { return std::pow(base, exponent); }
};

struct exponential : float_function<exponential> {
  static constexpr std::string_view name() { return "exp"; }
  static bool is_undefined(double /*value*/) { return false; }
  static double compute(double value) { return std::exp(value); }
};

template <bool IsNatural>
struct logarithm : float_function<logarithm<IsNatural>> {
  static constexpr std::string_view name() { return IsNatural ? "log" : "log10"; }
  static bool is_undefined(double value) { return value <= 0; }
  static double compute(double value) { return IsNatural ? std::log(value) : std::log10(value); }
};

}  // namespace detail

// An argument outside the function's domain, and a result that overflows, are row errors.
template <field_expression Value>
constexpr auto sqrt(Value const& value) {
  return detail::make_expression(detail::square_root{}, value);
}
template <class Base, class Exponent>
  requires expression_operands<Base, Exponent>
constexpr auto pow(Base const& base, Exponent const& exponent) {
  return detail::make_expression(detail::exponentiation{}, base, exponent);
}
template <field_expression Value>
constexpr auto exp(Value const& value) {
  return detail::make_expression(detail::exponential{}, value);
}
/// The natural logarithm.
template <field_expression Value>
constexpr auto log(Value const& value) {
  return detail::make_expression(detail::logarithm<true>{}, value);
}
template <field_expression Value>
constexpr auto log10(Value const& value) {
  return detail::make_expression(detail::logarithm<false>{}, value);
}

}  // namespace sluice
