#pragma once

#include <array>
#include <bit>
#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/schema/diagnostic_text.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/flat_tuple.hpp>
#include <sluice/value/types.hpp>

// An expression is a tree, whose type has its fields and functions and whose value has its
// constants. Where those are numbers, dates or string literals, it can be a template argument.
namespace sluice {

/// A function applied to fields, constants and other expressions.
template <class Function, class... Operands>
struct expression {
  [[nodiscard]] auto get_state() const {
    return [this]<std::size_t... I>(std::index_sequence<I...>) {
      return std::tie(function, detail::get_at<I>(operands)...);
    }(std::index_sequence_for<Operands...>{});
  }

  Function function;
  detail::flat_tuple<Operands...> operands;
};

namespace detail {

template <literal Name>
inline constexpr bool is_expression<field_tag<Name>> = true;
template <class Function, class... Operands>
inline constexpr bool is_expression<expression<Function, Operands...>> = true;

}  // namespace detail

/// `"name"_f`, or an operator or a scalar function applied to one.
template <class T>
concept field_expression = detail::is_expression<T>;

/// The operands of a function, of which some are expressions and the others are constants.
template <class... Ts>
concept expression_operands = (detail::is_expression<Ts> || ...);

namespace detail {

/// The base of functions, with their defaults. Each also has a `name`.
///
/// A function is called with values that are not null, and a null operand gives null. One that
/// `is_lazy` has `deduce<Ts...>()` and `evaluate<Result>(evaluator, operands...)` instead. Text is
/// padded, in arguments and in results.
struct scalar_function {
  static constexpr int precedence = 0;  ///< Of an operator. A greater one binds more tightly.
  static constexpr bool may_fail = true;
  static constexpr bool is_lazy = false;
  static constexpr bool uses_scratch = false;  ///< Its first argument is an `expression_scratch`.
};

template <class T>
struct constant_operand {
  [[nodiscard]] constexpr T const& get() const { return value; }
  [[nodiscard]] auto get_state() const { return std::tie(value); }

  T value;
};

/// A class with private members, such as a `decimal`, is no template argument, but its bytes are.
template <class T>
struct constant_bytes {
  [[nodiscard, gnu::always_inline]] constexpr T get() const { return std::bit_cast<T>(bytes); }
  [[nodiscard]] T get_state() const { return get(); }

  alignas(T) std::array<unsigned char, sizeof(T)> bytes;
};

template <std::size_t Capacity>
struct text_literal {
  [[nodiscard, gnu::always_inline]] constexpr std::string_view get() const {
    return {chars.data(), size};
  }
  [[nodiscard]] std::string_view get_state() const { return get(); }

  std::size_t size = 0;
  std::array<char, Capacity + padding> chars{};
};

/// A copy of run-time text.
template <bool IsNullable>
struct text_constant {
  [[nodiscard, gnu::always_inline]] nullable_t<std::string_view, IsNullable> get() const {
    if constexpr (IsNullable) {
      if (padded.empty()) return std::nullopt;
    }
    return std::string_view(padded.data(), padded.size() - padding);
  }
  [[nodiscard]] auto get_state() const { return get(); }

  std::string padded;
};

/// The type of `std::nullopt` as an operand, and its node.
struct null_constant {
  static constexpr null_constant get() { return {}; }
};

template <>
struct type_spelling<null_constant> {
  static constexpr std::string get() { return "std::nullopt"; }
};

template <class T>
constexpr auto make_operand([[maybe_unused]] T const& value) {
  if constexpr (is_expression<T>) {
    return value;
  } else if constexpr (std::is_same_v<T, std::nullopt_t>) {
    return null_constant{};
  } else if constexpr (std::is_same_v<T, std::chrono::year_month_day>) {
    if (!value.ok()) fail("a date in an expression does not exist");
    return make_operand(date(value));
  } else if constexpr (std::is_array_v<T>) {
    text_literal<std::extent_v<T>> text;
    for (; text.size < std::extent_v<T> && value[text.size] != 0; ++text.size)
      text.chars[text.size] = value[text.size];
    return text;
  } else if constexpr (is_text<T> && is_nullable<T>) {
    return text_constant<true>{value ? make_operand(*value).padded : ""};
  } else if constexpr (is_text<T>) {
    return text_constant<false>{std::string(value).append(padding, 0)};
  } else if constexpr (std::is_class_v<T> && std::has_unique_object_representations_v<T>) {
    return constant_bytes<T>{std::bit_cast<std::array<unsigned char, sizeof(T)>>(value)};
  } else {
    return constant_operand<T>{value};
  }
}

template <class Function, class... Ts>
constexpr auto make_expression(Function const& function, Ts const&... operands) {
  return expression<Function, decltype(make_operand(operands))...>{function,
                                                                   {{make_operand(operands)}...}};
}

}  // namespace detail

}  // namespace sluice
