#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/expression/comparison.hpp>
#include <sluice/expression/evaluation.hpp>
#include <sluice/schema/narrowing.hpp>

// Functions that choose one of their operands. They evaluate only those that they need.
namespace sluice {

namespace detail {

/// Gives the `std::type_identity` of a type for the values of both plain types, or of void.
template <class A, class B>
constexpr auto deduce_common_type() {
  using std::type_identity;
  if constexpr (std::is_same_v<A, B> || std::is_same_v<B, null_constant>) {
    return type_identity<A>{};
  } else if constexpr (std::is_same_v<A, null_constant>) {
    return type_identity<B>{};
  } else if constexpr (!comparable_values<A, B>) {
    return type_identity<void>{};
  } else if constexpr (is_decimal<A> && is_decimal<B>) {
    return type_identity<decltype(A{} + B{})>{};
  } else if constexpr (float_operands<A, B>) {
    return type_identity<double>{};
  } else if constexpr (same_unit_instant<A, B>) {
    return select_finest_time<A, B>();
  } else if constexpr (converts_safely<B, A>()) {
    return type_identity<A>{};
  } else if constexpr (converts_safely<A, B>()) {
    return type_identity<B>{};
  } else if constexpr (integer<A>) {
    return type_identity<std::conditional_t<holds_every_value<A, std::int64_t>() &&
                                                holds_every_value<B, std::int64_t>(),
                                            std::int64_t, std::uint64_t>>{};
  } else {
    return type_identity<void>{};
  }
}

template <class T>
inline constexpr bool may_be_null = is_nullable<T> || std::is_same_v<T, null_constant>;

/// The base of functions whose result is one of two operands.
struct choice_function : scalar_function {
  static constexpr bool is_lazy = true;

  template <class Function, class A, class B, bool IsNullable>
  static constexpr auto deduce_choice() {
    using common = typename decltype(deduce_common_type<plain_t<A>, plain_t<B>>())::type;
    if constexpr (std::is_void_v<common> || std::is_same_v<common, null_constant>) {
      return diagnose_operands<Function, A, B>();
    } else {
      return std::type_identity<nullable_t<common, IsNullable>>{};
    }
  }

  template <class T>
  [[gnu::always_inline]] static bool is_missing(T const& value) {
    return std::is_same_v<T, null_constant> || detail::is_null(value);
  }

  /// `value` is null only if `Result` can be.
  template <class Result, class T>
  [[gnu::always_inline]] static Result widen([[maybe_unused]] T const& value) {
    using target = plain_t<Result>;
    if constexpr (std::is_same_v<T, null_constant>) {
      return {};
    } else if constexpr (is_nullable<T>) {
      return value ? widen<Result>(*value) : Result{};
    } else if constexpr (instant<T>) {
      using duration = typename target::duration;
      return target(std::chrono::sys_time<duration>(widen<duration>(value.time_since_epoch())));
    } else if constexpr (is_duration<T> && !std::is_same_v<T, target>) {
      return make_duration<target>(count_in<target>(value));
    } else {
      if constexpr (integer<target>) {
        if (!std::in_range<target>(value))
          fail<overflow_error>("{} does not fit an unsigned result", value);
      }
      return static_cast<target>(value);
    }
  }
};

struct conditional_choice : choice_function {
  static constexpr std::string_view name() { return "if_else"; }

  template <class Condition, class A, class B>
  static constexpr auto deduce() {
    if constexpr (std::is_same_v<plain_t<Condition>, bool>) {
      return deduce_choice<conditional_choice, A, B, may_be_null<A> || may_be_null<B>>();
    } else {
      return diagnostic::not_a_condition<Condition>{};
    }
  }

  template <class Result>
  [[gnu::always_inline]] static Result evaluate(auto const& get_value, auto const& condition,
                                                auto const& a, auto const& b) {
    return is_true_value(get_value(condition)) ? widen<Result>(get_value(a))
                                               : widen<Result>(get_value(b));
  }
};

struct first_not_null : choice_function {
  static constexpr std::string_view name() { return "coalesce"; }

  template <class A, class B>
  static constexpr auto deduce() {
    return deduce_choice<first_not_null, A, B, may_be_null<A> && may_be_null<B>>();
  }

  template <class Result>
  [[gnu::always_inline]] static Result evaluate(auto const& get_value, auto const& a,
                                                auto const& b) {
    auto const& value = get_value(a);
    return is_missing(value) ? widen<Result>(get_value(b)) : widen<Result>(value);
  }
};

/// The greater or the lesser of two operands. It ignores null, and a tie gives the first.
template <bool IsGreatest>
struct extreme_choice : choice_function {
  static constexpr std::string_view name() { return IsGreatest ? "greatest" : "least"; }

  template <class A, class B>
  static constexpr auto deduce() {
    if constexpr (comparable_values<plain_t<A>, plain_t<B>> || has_null_constant<A, B>) {
      return deduce_choice<extreme_choice, A, B, may_be_null<A> && may_be_null<B>>();
    } else {
      return diagnose_operands<extreme_choice, A, B>();
    }
  }

  template <class Result>
  [[gnu::always_inline]] static Result evaluate(auto const& get_value, auto const& a,
                                                auto const& b) {
    auto const& first = get_value(a);
    auto const& second = get_value(b);
    return selects_second(first, second) ? widen<Result>(second) : widen<Result>(first);
  }

 private:
  template <class... Ts>
  static constexpr bool has_null_constant = (std::is_same_v<Ts, null_constant> || ...);

  template <class A, class B>
  [[gnu::always_inline]] static bool selects_second(A const& a, [[maybe_unused]] B const& b) {
    if constexpr (!has_null_constant<A, B>) {
      if (!is_missing(a) && !is_missing(b))
        return IsGreatest ? is_less(plain(a), plain(b)) : is_less(plain(b), plain(a));
    }
    return is_missing(a);
  }
};

/// Applies a `Function` of two operands to any number, from left to right.
template <class Function>
constexpr auto fold_operands(auto const& first, auto const& second, auto const&... rest) {
  if constexpr (sizeof...(rest) == 0) {
    return make_expression(Function{}, first, second);
  } else {
    return fold_operands<Function>(make_expression(Function{}, first, second), rest...);
  }
}

}  // namespace detail

/// `if_true` where the condition is true, and `otherwise` where it is false or null. Either may be
/// `std::nullopt`.
template <class Condition, class IfTrue, class Otherwise>
  requires expression_operands<Condition, IfTrue, Otherwise>
constexpr auto if_else(Condition const& condition, IfTrue const& if_true,
                       Otherwise const& otherwise) {
  return detail::make_expression(detail::conditional_choice{}, condition, if_true, otherwise);
}

/// `case_when(condition, value, condition, value, …, otherwise)` is the value after the first true
/// condition. Without `otherwise`, it is null where none is true.
template <field_expression Condition, class Value, class... Rest>
constexpr auto case_when(Condition const& condition, Value const& value, Rest const&... rest) {
  if constexpr (sizeof...(Rest) == 0) {
    return if_else(condition, value, std::nullopt);
  } else if constexpr (sizeof...(Rest) == 1) {
    return if_else(condition, value, rest...);
  } else {
    return if_else(condition, value, case_when(rest...));
  }
}

/// The first operand that is not null.
template <field_expression First, class Second, class... Rest>
constexpr auto coalesce(First const& first, Second const& second, Rest const&... rest) {
  return detail::fold_operands<detail::first_not_null>(first, second, rest...);
}

/// The greatest operand that is not null. It is null only if all are.
template <class First, class Second, class... Rest>
  requires expression_operands<First, Second, Rest...>
constexpr auto greatest(First const& first, Second const& second, Rest const&... rest) {
  return detail::fold_operands<detail::extreme_choice<true>>(first, second, rest...);
}

/// The least operand that is not null. It is null only if all are.
template <class First, class Second, class... Rest>
  requires expression_operands<First, Second, Rest...>
constexpr auto least(First const& first, Second const& second, Rest const&... rest) {
  return detail::fold_operands<detail::extreme_choice<false>>(first, second, rest...);
}

/// Null where `value` equals `other`, and otherwise `value`.
template <field_expression Value, class Other>
constexpr auto null_if(Value const& value, Other const& other) {
  return if_else(value == other, std::nullopt, value);
}

}  // namespace sluice
