#pragma once

#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

#include <sluice/expression/expression.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/cell_reader.hpp>
#include <sluice/value/number/decimal_diagnostics.hpp>

// What the type of an expression shows: its fields, whether it may fail, and the type of its value.
namespace sluice::detail {

namespace diagnostic {

/// A function whose `name` is computed at run time has a `keyword`.
template <class Function>
constexpr std::string get_function_name() {
  if constexpr (requires { Function::keyword; }) {
    return std::string(Function::keyword);
  } else {
    return substitute(Function::precedence == 0 ? "{}" : "the operator {}", {Function::name()});
  }
}

/// The diagnostic of a node, with the `Fields` that its operands read.
template <class Diagnostic, class Fields>
struct with_fields : check_error {
  static constexpr bool has_fields = true;

  static constexpr std::string get_message(std::string_view where = "") {
    return substitute("{} Its fields: {}", {Diagnostic::get_message(where), spell_type<Fields>()});
  }
};

template <class Function, class... Types>
struct wrong_operand_types : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    std::string message =
        substitute("{} cannot take operands of the types {}{}.",
                   {get_function_name<Function>(), spell_types<Types...>(), where});
    if ((is_text<Types> || ...))
      message += " A field is text unless it is declared otherwise, and cast<T>(...) converts one.";
    if ((is_duration<plain_t<Types>> || ...))
      message +=
          " A duration goes with another, such as std::chrono::days(3). date_difference gives a "
          "number.";
    if ((std::is_same_v<Types, null_constant> || ...))
      message += " To test for null, write is_null(...).";
    return message;
  }
};

template <class Function, class... Types>
struct decimal_and_float_operands : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return decimal_with_float<Types...>::get_message(where, get_function_name<Function>(), "cast");
  }
};

template <class Type>
struct not_a_condition : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return substitute(
        "a condition{} must be a bool, and not {}. Compare the value with another, as in \"n\"_f "
        "!= 0.",
        {where, spell_type<Type>()});
  }
};

}  // namespace diagnostic

/// Holds the text that functions make for one row.
struct expression_scratch {
  scratch_arena results;
  scratch_text buffer;
  cell_reader reader;  ///< Of the default format.
};

template <class Node>
struct expression_traits {
  using names = columns<>;
  static constexpr bool may_fail = false;
  static constexpr bool uses_scratch = false;
};

template <literal Name>
struct expression_traits<field_tag<Name>> : expression_traits<void> {
  using names = columns<column<Name, void>>;
};

template <class Function, class... Operands>
struct expression_traits<expression<Function, Operands...>> {
  using names = typename schema_union<typename expression_traits<Operands>::names...>::type;
  static constexpr bool may_fail =
      Function::may_fail || (expression_traits<Operands>::may_fail || ...);
  static constexpr bool uses_scratch =
      Function::uses_scratch || (expression_traits<Operands>::uses_scratch || ...);
};

/// The fields that an expression reads, each once.
template <class Node>
using expression_fields = typename expression_traits<Node>::names::field_names;

/// The diagnostic of giving `Function` these types. A function may have its own.
template <class Function, class... Ts>
constexpr auto diagnose_operands() {
  if constexpr (requires { Function::template diagnose<Ts...>(); }) {
    return Function::template diagnose<Ts...>();
  } else if constexpr ((is_decimal<plain_t<Ts>> || ...) &&
                       (std::floating_point<plain_t<Ts>> || ...)) {
    return diagnostic::decimal_and_float_operands<Function, Ts...>{};
  } else {
    return diagnostic::wrong_operand_types<Function, Ts...>{};
  }
}

template <class Function, class... Arguments>
using call_result = decltype(std::declval<Function const&>()(std::declval<Arguments>()...));

/// Gives the `std::type_identity` of the result, given that of each operand, or a diagnostic.
template <class Function, class... Ts>
constexpr auto deduce_call(std::type_identity<Ts>... /*operands*/) {
  constexpr bool may_be_null = (is_nullable<Ts> || ...);
  if constexpr (Function::is_lazy) {
    return Function::template deduce<Ts...>();
  } else if constexpr (Function::uses_scratch && requires {
                         typename call_result<Function, expression_scratch&, plain_t<Ts>...>;
                       }) {
    return std::type_identity<
        nullable_t<call_result<Function, expression_scratch&, plain_t<Ts>...>, may_be_null>>{};
  } else if constexpr (requires { typename call_result<Function, plain_t<Ts>...>; }) {
    return std::type_identity<nullable_t<call_result<Function, plain_t<Ts>...>, may_be_null>>{};
  } else {
    return diagnose_operands<Function, Ts...>();
  }
}

template <class Function, class... Results>
constexpr auto deduce_unless_error(Results... operands) {
  if constexpr ((is_error(Results{}) || ...)) {
    return first_error_or(accepted{}, operands...);
  } else {
    return deduce_call<Function>(operands...);
  }
}

template <class Result, class Node, class In>
struct result_with_fields : std::type_identity<Result> {};
template <locatable Result, class Node, class In>
  requires(!requires { Result::has_fields; })
struct result_with_fields<Result, Node, In>
    : std::type_identity<diagnostic::with_fields<Result, pick<In, expression_fields<Node>>>> {};

/// `result` is the `std::type_identity` of a node's value, or a diagnostic. `In` has its fields.
template <class Node, class In>
struct deduction {
  using result = std::type_identity<std::remove_cvref_t<decltype(std::declval<Node>().get())>>;
};
template <literal Name, class In>
struct deduction<field_tag<Name>, In> {
  using result = std::type_identity<type_of<In, Name>>;
};
template <class Function, class... Operands, class In>
struct deduction<expression<Function, Operands...>, In> {
  using result = typename result_with_fields<decltype(deduce_unless_error<Function>(
                                                 typename deduction<Operands, In>::result{}...)),
                                             expression<Function, Operands...>, In>::type;
};

template <class Node, class In>
using expression_type = typename deduction<Node, In>::result::type;

}  // namespace sluice::detail
