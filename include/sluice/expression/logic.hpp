#pragma once

#include <concepts>
#include <optional>
#include <string_view>
#include <type_traits>

#include <sluice/expression/analysis.hpp>
#include <sluice/expression/comparison.hpp>
#include <sluice/expression/evaluation.hpp>

// SQL's three-valued logic, in which null stands for unknown.
namespace sluice {

namespace detail {

/// Whether a test cannot fail, and takes less time than a mispredicted branch around it.
template <class Node, class In>
inline constexpr bool is_cheap_test = false;

template <class Node>
inline constexpr bool is_leaf = true;
template <class Function, class... Operands>
inline constexpr bool is_leaf<expression<Function, Operands...>> = false;

template <relation Relation, class A, class B, class In>
inline constexpr bool is_cheap_test<expression<comparison<Relation>, A, B>, In> =
    is_leaf<A> && is_leaf<B> && builtin_scalar<expression_type<A, In>> &&
    builtin_scalar<expression_type<B, In>>;

/// `&&` or `||`. Once the left operand is `Decisive`, the right one is not evaluated, unless it is
/// a cheap test that cannot fail.
template <bool Decisive>
struct connective : scalar_function {
  static constexpr int precedence = Decisive ? 1 : 2;
  static constexpr bool may_fail = false;
  static constexpr bool is_lazy = true;
  static constexpr std::string_view name() { return Decisive ? "||" : "&&"; }

  template <class A, class B>
  static constexpr auto deduce() {
    if constexpr (!std::is_same_v<plain_t<A>, bool>) {
      return diagnostic::not_a_condition<A>{};
    } else if constexpr (!std::is_same_v<plain_t<B>, bool>) {
      return diagnostic::not_a_condition<B>{};
    } else {
      return std::type_identity<nullable_t<bool, is_nullable<A> || is_nullable<B>>>{};
    }
  }

  template <class Result>
  [[gnu::always_inline]] static Result evaluate(auto const& get_value, auto const& left,
                                                auto const& right) {
    using in = typename std::remove_cvref_t<decltype(get_value.values)>::schema_type;
    auto const a = get_value(left);
    if constexpr (!is_nullable<Result> && is_cheap_test<std::remove_cvref_t<decltype(right)>, in>) {
      return (a + get_value(right)) > (Decisive ? 0 : 1);
    }
    if (a == Decisive) return Decisive;
    auto const b = get_value(right);
    if constexpr (is_nullable<Result>) {
      if (detail::is_null(a) && b != Decisive) return std::nullopt;
    }
    return b;
  }
};

using conjunction = connective<false>;

template <bool Decisive, class A, class B, class In>
inline constexpr bool is_cheap_test<expression<connective<Decisive>, A, B>, In> =
    is_cheap_test<A, In> && is_cheap_test<B, In>;

struct logical_not : scalar_function {
  static constexpr int precedence = 7;
  static constexpr bool may_fail = false;
  static constexpr std::string_view name() { return "!"; }

  [[gnu::always_inline]] bool operator()(std::same_as<bool> auto value) const { return !value; }
};

struct null_test : scalar_function {
  static constexpr bool may_fail = false;
  static constexpr bool is_lazy = true;
  static constexpr std::string_view name() { return "is_null"; }

  template <class T>
  static constexpr std::type_identity<bool> deduce() {
    return {};
  }

  template <class Result>
  [[gnu::always_inline]] static bool evaluate(auto const& get_value, auto const& operand) {
    return detail::is_null(get_value(operand));
  }
};

}  // namespace detail

template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator&&(A const& a, B const& b) {
  return detail::make_expression(detail::conjunction{}, a, b);
}
template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator||(A const& a, B const& b) {
  return detail::make_expression(detail::connective<true>{}, a, b);
}
template <field_expression Condition>
constexpr auto operator!(Condition const& condition) {
  return detail::make_expression(detail::logical_not{}, condition);
}

/// It is never null itself.
template <field_expression Value>
constexpr auto is_null(Value const& value) {
  return detail::make_expression(detail::null_test{}, value);
}

/// `min <= value && value <= max`.
template <field_expression Value, class Min, class Max>
constexpr auto between(Value const& value, Min const& min, Max const& max) {
  return value >= min && value <= max;
}

}  // namespace sluice
