#pragma once

#include <compare>
#include <concepts>
#include <string>
#include <string_view>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/value/number/decimal.hpp>

// A decimal never meets a float. These operators only say what to write instead.
namespace sluice {

namespace detail {

namespace diagnostic {
template <class... Types>
struct decimal_with_float : check_error {
  /// The defaults suit C++ code. An expression has its own `function` and `cast`.
  static constexpr std::string get_message(std::string_view where = "",
                                           std::string_view function = "an operator",
                                           std::string_view cast = "static_cast") {
    return substitute(
        "{} cannot mix {}{}, since the result would not be exact. Write a constant as 0.07_dec, or "
        "convert the decimal with {}<double>(...).",
        {function, spell_types<Types...>(), where, cast});
  }
};
}  // namespace diagnostic

template <class A, class B>
concept decimal_and_float =
    (is_decimal<A> && std::floating_point<B>) || (std::floating_point<A> && is_decimal<B>);

}  // namespace detail

template <class A, class B>
  requires detail::decimal_and_float<A, B>
double operator+(A const& /*a*/, B const& /*b*/) {
  detail::report_error<detail::diagnostic::decimal_with_float<A, B>>();
  return 0;
}
template <class A, class B>
  requires detail::decimal_and_float<A, B>
double operator-(A const& /*a*/, B const& /*b*/) {
  detail::report_error<detail::diagnostic::decimal_with_float<A, B>>();
  return 0;
}
template <class A, class B>
  requires detail::decimal_and_float<A, B>
double operator*(A const& /*a*/, B const& /*b*/) {
  detail::report_error<detail::diagnostic::decimal_with_float<A, B>>();
  return 0;
}
template <class A, class B>
  requires detail::decimal_and_float<A, B>
double operator/(A const& /*a*/, B const& /*b*/) {
  detail::report_error<detail::diagnostic::decimal_with_float<A, B>>();
  return 0;
}
template <class A, class B>
  requires detail::is_decimal<A> && std::floating_point<B>
std::partial_ordering operator<=>(A const& /*a*/, B const& /*b*/) {
  detail::report_error<detail::diagnostic::decimal_with_float<A, B>>();
  return std::partial_ordering::unordered;
}
template <class A, class B>
  requires detail::is_decimal<A> && std::floating_point<B>
bool operator==(A const& /*a*/, B const& /*b*/) {
  detail::report_error<detail::diagnostic::decimal_with_float<A, B>>();
  return false;
}

}  // namespace sluice
