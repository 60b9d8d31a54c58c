#pragma once

#include <cmath>
#include <compare>
#include <stdexcept>

#include "support.hpp"

// An interpreter with the rules of docs/expressions.md, and none of the library's code.
namespace naive {

using sluice::detail::int128;

enum class kind : std::uint8_t { integer, decimal, real, boolean, text };

/// An integer or a bool is a decimal of scale 0.
struct value {
  kind type = kind::integer;
  bool is_null = false;
  int128 units = 0;
  int scale = 0;
  double real = 0;
  std::string text{};
};

struct node {
  std::string function;  ///< Or else "field" or "constant".
  kind type;
  int scale = 0;
  std::vector<node> operands{};
  value constant{};
  std::size_t field_index = 0;
};

inline int128 get_units(value const& number, int scale) {
  return number.units * static_cast<int128>(std::pow(10, scale - number.scale));
}

inline double get_real(value const& number) {
  return number.type == kind::real ? number.real : static_cast<double>(number.units);
}

inline value make_exact(node const& tree, int128 units) {
  if (units < INT64_MIN || units > INT64_MAX) throw std::range_error("overflow");
  return {tree.type, false, units, tree.scale};
}

inline value make_bool(bool truth) { return {kind::boolean, false, truth}; }
inline value make_text(std::string text) { return {.type = kind::text, .text = std::move(text)}; }

inline std::partial_ordering compare(value const& a, value const& b) {
  if (a.type == kind::text) return a.text <=> b.text;
  if (a.type != kind::real && b.type != kind::real) return get_units(a, 9) <=> get_units(b, 9);
  if (std::isnan(a.real) || std::isnan(b.real)) return std::isnan(a.real) <=> std::isnan(b.real);
  return (a.real + static_cast<long double>(a.units)) <=>
         (b.real + static_cast<long double>(b.units));
}

inline value compute_real(char symbol, double a, double b) {
  if (symbol == '/' && b == 0) throw std::range_error("division by zero");
  double const result = symbol == '+'   ? a + b
                        : symbol == '-' ? a - b
                        : symbol == '*' ? a * b
                                        : a / b;
  if (std::isinf(result) && !std::isinf(a) && !std::isinf(b)) throw std::range_error("overflow");
  return {.type = kind::real, .real = result};
}

inline value apply_binary(node const& tree, value const& a, value const& b) {
  std::string const& name = tree.function;
  if (tree.type == kind::real) return compute_real(name[0], get_real(a), get_real(b));
  if (name == "+") return make_exact(tree, get_units(a, tree.scale) + get_units(b, tree.scale));
  if (name == "-") return make_exact(tree, get_units(a, tree.scale) - get_units(b, tree.scale));
  if (name == "*") return make_exact(tree, a.units * b.units);
  if (name == "concatenate") return make_text(a.text + b.text);
  if (name == "==") return make_bool(std::is_eq(compare(a, b)));
  if (name == "!=") return make_bool(std::is_neq(compare(a, b)));
  if (name == "<") return make_bool(std::is_lt(compare(a, b)));
  if (name == ">=") return make_bool(std::is_gteq(compare(a, b)));
  if (name == "<=") return make_bool(std::is_lteq(compare(a, b)));
  if (b.units == 0) throw std::range_error("division by zero");
  return make_exact(tree, name == "%" ? a.units % b.units : a.units / b.units);
}

inline value apply_unary(node const& tree, value a) {
  if (tree.function == "!") return make_bool(a.units == 0);
  if (tree.function == "negate") return make_exact(tree, -a.units);
  if (tree.function == "abs") return make_exact(tree, a.units < 0 ? -a.units : a.units);
  if (tree.function == "substring") return make_text(a.text.empty() ? "" : a.text.substr(1, 17));
  if (tree.function == "to_upper") {
    for (char& letter : a.text) letter = static_cast<char>(std::toupper(letter));
    return a;
  }
  int128 const one = get_units({.units = 1}, a.scale);
  return make_exact(tree, a.units / one + 2 * (a.units % one) / one);  // round
}

inline value convert(node const& tree, value const& chosen) {
  if (chosen.is_null || tree.type == kind::text) return chosen;
  return tree.type == kind::real ? value{.type = kind::real, .real = get_real(chosen)}
                                 : make_exact(tree, get_units(chosen, tree.scale));
}

inline value evaluate(node const& tree, std::vector<value> const& fields) {
  auto const get = [&](std::size_t index) { return evaluate(tree.operands[index], fields); };
  std::string const& name = tree.function;
  if (name == "constant") return tree.constant;
  if (name == "field") return fields[tree.field_index];
  value const a = get(0);
  if (name == "is_null") return make_bool(a.is_null);
  if (name == "coalesce") return convert(tree, a.is_null ? get(1) : a);
  if (name == "if_else") return convert(tree, get(!a.is_null && a.units != 0 ? 1 : 2));
  if (tree.operands.size() == 1) return a.is_null ? a : apply_unary(tree, a);
  bool const is_connective = name == "&&" || name == "||";
  auto const decides = [&](value const& truth) {
    return is_connective && !truth.is_null && (truth.units != 0) == (name == "||");
  };
  if (decides(a)) return make_bool(name == "||");
  value const b = get(1);
  if (decides(b)) return make_bool(name == "||");
  if (a.is_null || b.is_null) return {.is_null = true};
  return is_connective ? make_bool(name == "&&") : apply_binary(tree, a, b);
}

inline std::string evaluate_as_text(node const& tree, std::vector<value> const& fields) try {
  value const result = evaluate(tree, fields);
  if (result.is_null) return "null";
  if (result.type == kind::text) return result.text;
  if (result.type == kind::boolean) return result.units != 0 ? "true" : "false";
  if (result.type == kind::real)
    return std::isnan(result.real) ? "nan" : fmt::format("{}", result.real);
  std::string digits = fmt::format(
      "{:0{}}", static_cast<std::uint64_t>(result.units < 0 ? -result.units : result.units),
      result.scale + 1);
  if (result.scale != 0) digits.insert(digits.end() - result.scale, '.');
  return (result.units < 0 ? "-" : "") + digits;
} catch (std::range_error const& failure) {
  return failure.what();
}

}  // namespace naive
