#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/expression/expression.hpp>
#include <sluice/value/erased_row.hpp>

// An expression as text, for plans and error messages.
namespace sluice::detail {

struct expression_text {
  std::string text;
  int precedence = 0;  ///< Of its outermost operator, if it has one.
};

expression_text describe_call(std::string_view name, int precedence,
                              std::span<expression_text const> operands);

/// A duration is a count of `numerator / denominator` seconds. Any other value has no `numerator`.
expression_text describe_constant(erased_field const& constant, bool is_quoted,
                                  std::intmax_t numerator = 0, std::intmax_t denominator = 1);

template <class Node>
expression_text describe_node([[maybe_unused]] Node const& constant) {
  using type = plain_t<std::remove_cvref_t<decltype(constant.get())>>;
  if constexpr (std::is_same_v<type, null_constant>) {
    return {"null"};
  } else if constexpr (is_duration<type>) {
    return describe_constant(erase_field({}, constant.get()), false, type::period::num,
                             type::period::den);
  } else {
    return describe_constant(erase_field({}, constant.get()), is_text<type>);
  }
}

template <literal Name>
expression_text describe_node(field_tag<Name> /*field*/) {
  return {std::string(Name.view())};
}

template <class Function, class... Operands>
[[gnu::cold]] expression_text describe_node(expression<Function, Operands...> const& tree) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    std::array<expression_text, sizeof...(I)> const operands{
        describe_node(get_at<I>(tree.operands))...};
    return describe_call(tree.function.name(), Function::precedence, operands);
  }(std::index_sequence_for<Operands...>{});
}

}  // namespace sluice::detail
