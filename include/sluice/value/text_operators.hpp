#pragma once

#include <compare>
#include <concepts>
#include <string>
#include <string_view>
#include <type_traits>

#include <sluice/schema/field.hpp>

// In a function, a text field is a `std::string_view`. These operators only say what to write
// instead of the commonest mistakes with one, for which a compiler would list hundreds of
// candidates. sluice.hpp includes them last, so that the library's own code does not find them.
namespace sluice {

namespace detail {

// Each takes a conversion, so that an operator of the user's or of the standard library is a better
// match.
struct view_operand {
  template <class T>
    requires std::same_as<plain_t<T>, std::string_view>
  view_operand(T const& /*text*/) {}
};
struct string_operand {
  string_operand(char const* /*text*/) {}
  string_operand(std::same_as<std::string> auto const& /*text*/) {}
};
struct number_operand {
  template <class T>
    requires std::is_arithmetic_v<T>
  number_operand(T /*number*/) {}
};

}  // namespace detail

#define SLUICE_TEXT_AS_NUMBER                                                                  \
  __attribute__((unavailable(                                                                  \
      "sluice: this operator has text on one side and a number on the other. A field is text " \
      "unless it is declared otherwise, as in field<\"count\", int>.")))
#define SLUICE_ADDED_VIEWS                                                                     \
  __attribute__((unavailable(                                                                  \
      "sluice: a text field is a std::string_view, which has no +. Write std::string(text) + " \
      "suffix, or an expression with concatenate.")))

SLUICE_TEXT_AS_NUMBER std::strong_ordering operator<=>(detail::view_operand,
                                                       detail::number_operand);
SLUICE_TEXT_AS_NUMBER bool operator==(detail::view_operand, detail::number_operand);
SLUICE_TEXT_AS_NUMBER double operator*(detail::view_operand, detail::number_operand);
SLUICE_TEXT_AS_NUMBER double operator+(detail::view_operand, detail::number_operand);
SLUICE_ADDED_VIEWS std::string operator+(detail::view_operand, detail::view_operand);
SLUICE_ADDED_VIEWS std::string operator+(detail::view_operand, detail::string_operand);
SLUICE_ADDED_VIEWS std::string operator+(detail::string_operand, detail::view_operand);

#undef SLUICE_TEXT_AS_NUMBER
#undef SLUICE_ADDED_VIEWS

}  // namespace sluice
