#pragma once

#include <array>
#include <chrono>
#include <span>
#include <string>
#include <string_view>

#include <sluice/expression/describe.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/text_buffer.hpp>

namespace sluice::detail {

SLUICE_INLINE expression_text describe_call(std::string_view name, int precedence,
                                            std::span<expression_text const> operands) {
  auto const group = [&](expression_text const& operand, int min_precedence) {
    return operand.precedence == 0 || operand.precedence >= min_precedence
               ? operand.text
               : '(' + operand.text + ')';
  };
  if (precedence == 0) {
    std::string list;
    for (expression_text const& operand : operands)
      list += (list.empty() ? "" : ", ") + operand.text;
    return {format_message("{}({})", name, list)};
  }
  if (operands.size() == 1)
    return {format_message("{}{}", name, group(operands[0], precedence + 1)), precedence};
  return {format_message("{} {} {}", group(operands[0], precedence), name,
                         group(operands[1], precedence + 1)),
          precedence};
}

SLUICE_INLINE expression_text describe_constant(erased_field const& constant, bool is_quoted,
                                                std::intmax_t numerator,
                                                std::intmax_t denominator) {
  if (constant.value == nullptr) return {"null"};
  if (constant.print == nullptr) return {"?"};
  text_buffer text;
  constant.print(constant.value, text);
  if (numerator == 0) return {is_quoted ? excerpt(text.view()) : std::string(text.view())};
  struct unit {
    std::intmax_t numerator;
    std::intmax_t denominator;
    std::string_view name;
  };
  constexpr std::array units{unit{1, 1'000'000'000, "ns"},
                             unit{1, 1'000'000, "us"},
                             unit{1, 1000, "ms"},
                             unit{1, 1, "s"},
                             unit{60, 1, "min"},
                             unit{3600, 1, "h"},
                             unit{86'400, 1, " days"},
                             unit{604'800, 1, " weeks"},
                             unit{std::chrono::months::period::num, 1, " months"},
                             unit{std::chrono::years::period::num, 1, " years"}};
  for (unit const& each : units) {
    if (each.numerator == numerator && each.denominator == denominator)
      return {format_message("{}{}", text.view(), each.name)};
  }
  return {format_message("{}[{}/{}]s", text.view(), numerator, denominator)};
}

}  // namespace sluice::detail
