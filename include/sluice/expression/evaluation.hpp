#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/expression/analysis.hpp>
#include <sluice/expression/describe.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/support/error.hpp>

namespace sluice::detail {

struct no_scratch {};

/// Gives the value of a node for the row `values`.
template <class Row, class Scratch>
struct evaluator {
  template <class Constant>
  [[gnu::always_inline]] decltype(auto) operator()(Constant const& constant) const {
    return constant.get();
  }

  template <literal Name>
  [[gnu::always_inline]] auto const& operator()(field_tag<Name> /*field*/) const {
    return value_of<Name>(values);
  }

  template <class Function, class... Operands>
  [[gnu::always_inline]] auto operator()(expression<Function, Operands...> const& tree) const {
    using result = expression_type<expression<Function, Operands...>, typename Row::schema_type>;
    return apply<result>(tree.function, tree.operands);
  }

  /// Braces evaluate from left to right, so every compiler reports the same error.
  template <class... Operands>
  [[nodiscard, gnu::always_inline]] auto evaluate_in_order(Operands const&... operands) const {
    return flat_tuple<decltype((*this)(operands))...>{{(*this)(operands)}...};
  }

  Row const& values;
  Scratch& scratch;

 private:
  template <class Result, class Function, std::size_t... I, class... Operands>
  [[nodiscard, gnu::always_inline]] Result apply(
      Function const& function,
      indexed_tuple<std::index_sequence<I...>, Operands...> const& operands) const {
    if constexpr (Function::is_lazy) {
      return function.template evaluate<Result>(*this, get_at<I>(operands)...);
    } else {
      auto const arguments = evaluate_in_order(get_at<I>(operands)...);
      return call<Result>(function, get_at<I>(arguments)...);
    }
  }

  template <class Result, class Function, class... Ts>
  [[nodiscard, gnu::always_inline]] Result call(Function const& function,
                                                Ts const&... arguments) const {
    if constexpr ((is_nullable<Ts> || ...)) {
      if ((detail::is_null(arguments) || ...)) return std::nullopt;
    }
    if constexpr (Function::uses_scratch) {
      return function(scratch, plain(arguments)...);
    } else {
      return function(plain(arguments)...);
    }
  }
};

/// Whether a `bool` is true, and neither false nor null.
template <class T>
[[gnu::always_inline]] constexpr bool is_true_value(T const& value) {
  return !detail::is_null(value) && plain(value);
}

/// An expression as a function of a row. Text in its result is padded, and lasts until the next
/// call. One that `IsCondition` returns whether the expression is true.
template <field_expression Tree, bool IsCondition>
struct expression_function {
  using traits = expression_traits<Tree>;
  using arguments = expression_fields<Tree>;

  /// Gives the `std::type_identity` of its result for rows of `In`, or a diagnostic.
  template <class In>
  static constexpr auto deduce() {
    using result = typename deduction<Tree, In>::result;
    if constexpr (!IsCondition || is_error(result{})) {
      return result{};
    } else if constexpr (!std::is_same_v<plain_t<typename result::type>, bool>) {
      return diagnostic::not_a_condition<typename result::type>{};
    } else {
      return std::type_identity<bool>{};
    }
  }

  template <class Row>
  [[gnu::always_inline]] auto operator()(Row const& values) {
    if constexpr (traits::may_fail) {
      try {
        return evaluate(values);
      } catch (error const&) {
        rethrow_in_expression();
      }
    } else {
      return evaluate(values);
    }
  }

  [[nodiscard]] auto get_state() const { return std::tie(tree); }
  [[nodiscard]] std::string describe() const { return describe_node(tree).text; }

  Tree tree;
  [[no_unique_address]] std::conditional_t<traits::uses_scratch, expression_scratch, no_scratch>
      scratch{};

 private:
  template <class Row>
  [[gnu::always_inline]] auto evaluate(Row const& values) {
    if constexpr (traits::uses_scratch) scratch.results.clear();
    evaluator<Row, decltype(scratch)> const get_value{values, scratch};
    if constexpr (IsCondition) {
      return is_true_value(get_value(tree));
    } else {
      return get_value(tree);
    }
  }

  [[noreturn, gnu::noinline, gnu::cold]] void rethrow_in_expression() const {
    rethrow_with_context("in " + describe(), {});
  }
};

template <field_expression Tree>
using condition_function = expression_function<Tree, true>;

template <class F>
inline constexpr bool is_expression_function = false;
template <class Tree, bool IsCondition>
inline constexpr bool is_expression_function<expression_function<Tree, IsCondition>> = true;

/// A predicate as it is, or the function that tests an expression.
template <class Test>
constexpr auto make_predicate(Test test) {
  if constexpr (field_expression<Test>) {
    return condition_function<Test>{std::move(test)};
  } else {
    return test;
  }
}

}  // namespace sluice::detail
