#include "expression/evaluating.hpp"
#include "expression/naive_expression.hpp"
#include "support.hpp"

using namespace sluice;
using namespace testing;

// Each expression is compiled, so more of them are for a longer run by hand.
#ifndef SLUICE_RANDOM_EXPRESSIONS
#define SLUICE_RANDOM_EXPRESSIONS 48
#endif

namespace {

using naive::kind;

using operand_row =
    row_of<schema<field<"i", optional<int64_t>>, field<"j", int>, field<"p", optional<decimal<2>>>,
                  field<"q", decimal<1>>, field<"r", optional<double>>, field<"b", optional<bool>>,
                  field<"s", optional<std::string>>>>;

/// An expression, and its copy for the naive evaluator.
template <class Tree>
struct twin {
  Tree tree;
  naive::node node;
};

template <class Tree, class... Operands>
twin<Tree> make_twin(Tree tree, char const* function, kind type,
                     twin<Operands> const&... operands) {
  int const scale = type != kind::decimal || function == "round"sv ? 0
                    : function == "*"sv ? (operands.node.scale + ...)
                                        : std::max({operands.node.scale...});
  return {std::move(tree), {function, type, scale, {operands.node...}}};
}

template <std::size_t Index>
auto make_field(kind type, int scale = 0) {
  return twin{field_tag<detail::column_at<operand_row::schema_type, Index>::name>{},
              {"field", type, scale, {}, {}, Index}};
}

constexpr std::uint64_t draw(std::uint64_t seed, std::uint64_t index) {
  return detail::scramble(seed + index * detail::golden_ratio);
}

template <kind Type, std::uint64_t Seed>
auto make_leaf() {
  if constexpr (Type == kind::integer) {
    return make_field<Seed % 2>(Type);
  } else if constexpr (Type == kind::decimal) {
    return make_field<2 + Seed % 2>(Type, 2 - Seed % 2);
  } else {
    return make_field<2 + std::to_underlying(Type)>(Type);
  }
}

template <kind Type, int Depth, std::uint64_t Seed>
auto make_tree();

/// A right operand may be a constant, or an integer beside another kind of number.
template <kind Type, int Depth, std::uint64_t Seed>
auto make_right_operand() {
  constexpr bool is_number = Type != kind::text && Type != kind::boolean;
  if constexpr (is_number && Seed % 4 == 0) {
    constexpr int constant = static_cast<int>(draw(Seed, 1) % 7) - 3;
    return twin{constant, {"constant", kind::integer, 0, {}, {.units = constant}}};
  } else {
    return make_tree<is_number && Seed % 4 == 1 ? kind::integer : Type, Depth, draw(Seed, 2)>();
  }
}

template <std::uint64_t Choice>
auto make_condition(auto const& a, auto const& b) {
  constexpr kind type = kind::boolean;
  if constexpr (Choice == 0) return make_twin(a.tree == b.tree, "==", type, a, b);
  if constexpr (Choice == 1) return make_twin(a.tree != b.tree, "!=", type, a, b);
  if constexpr (Choice == 2) return make_twin(a.tree < b.tree, "<", type, a, b);
  if constexpr (Choice == 3) return make_twin(b.tree > a.tree, "<", type, a, b);
  if constexpr (Choice == 4) return make_twin(a.tree >= b.tree, ">=", type, a, b);
  if constexpr (Choice == 5) return make_twin(a.tree <= b.tree, "<=", type, a, b);
  if constexpr (Choice == 6) return make_twin(is_in(a.tree, b.tree), "==", type, a, b);
  if constexpr (Choice == 7) return make_twin(is_null(a.tree), "is_null", type, a);
}

template <kind Type, std::uint64_t Choice>
auto make_arithmetic(auto const& a, auto const& b) {
  if constexpr (Choice == 0) {
    return make_twin(a.tree + b.tree, "+", Type, a, b);
  } else if constexpr (Choice == 1) {
    return make_twin(b.tree - a.tree, "-", Type, b, a);
  } else if constexpr (Choice == 2) {
    return make_twin(a.tree * b.tree, "*", Type, a, b);
  } else if constexpr (Type == kind::real) {
    return make_twin(b.tree / a.tree, "/", Type, b, a);
  } else if constexpr (Choice == 3) {
    return make_twin(-a.tree, "negate", Type, a);
  } else if constexpr (Choice == 4) {
    return make_twin(abs(a.tree), "abs", Type, a);
  } else if constexpr (Type == kind::decimal) {
    return make_twin(round(a.tree), "round", Type, a);
  } else if constexpr (Choice == 5) {
    return make_twin(a.tree % b.tree, "%", Type, a, b);
  } else {
    return make_twin(quotient(a.tree, b.tree), "quotient", Type, a, b);
  }
}

template <kind Type, std::uint64_t Seed>
auto apply_function(auto const& a, auto const& b) {
  if constexpr (Type == kind::boolean) {
    if constexpr (Seed % 3 == 0) return make_twin(a.tree && b.tree, "&&", Type, a, b);
    if constexpr (Seed % 3 == 1) return make_twin(a.tree || b.tree, "||", Type, a, b);
    if constexpr (Seed % 3 == 2) return make_twin(!a.tree, "!", Type, a);
  } else if constexpr (Type == kind::text) {
    if constexpr (Seed % 3 == 0)
      return make_twin(concatenate(a.tree, b.tree), "concatenate", Type, a, b);
    if constexpr (Seed % 3 == 1) return make_twin(substring(a.tree, 1, 17), "substring", Type, a);
    if constexpr (Seed % 3 == 2) return make_twin(to_upper(a.tree), "to_upper", Type, a);
  } else {
    return make_arithmetic<Type, Seed % 7>(a, b);
  }
}

/// The type of an expression is its shape, so the seed is a template argument.
template <kind Type, int Depth, std::uint64_t Seed>
auto make_tree() {
  if constexpr (Depth == 0) {
    return make_leaf<Type, Seed>();
  } else {
    constexpr bool compares = Type == kind::boolean && (Depth == 1 || Seed % 3 == 0);
    constexpr kind operand_type = compares ? static_cast<kind>(draw(Seed, 4) % 5) : Type;
    auto const a = make_tree<operand_type, Depth - 1, draw(Seed, 1)>();
    auto const b = make_right_operand<operand_type, Depth - 1, draw(Seed, 2)>();
    if constexpr (compares) {
      return make_condition<draw(Seed, 3) % 8>(a, b);
    } else if constexpr (Seed % 8 == 0) {
      return make_twin(coalesce(a.tree, b.tree), "coalesce", Type, a, b);
    } else if constexpr (Seed % 8 == 1) {
      auto const condition = make_tree<kind::boolean, 1, draw(Seed, 4)>();
      return make_twin(if_else(condition.tree, a.tree, b.tree), "if_else", Type, condition, a, b);
    } else {
      return apply_function<Type, draw(Seed, 3)>(a, b);
    }
  }
}

struct random_operands {
  explicit random_operands(random_generator& random, detail::arena& text) {
    auto const draw_units = [&](auto min, auto max) {
      return std::array<int64_t, 8>{min,
                                    max,
                                    max / 2 + 1,
                                    0,
                                    -1,
                                    3'037'000'500 % max,
                                    random.between(-9, 9),
                                    random.between(-999, 999)}[random.below(8)];
    };
    auto const add = [&]<class T>(T const& typed, naive::value plain) {
      plain.is_null = detail::is_nullable<T> && random.below(5) == 0;
      fields.push_back(plain);
      return plain.is_null ? T{} : typed;
    };
    std::array const units{draw_units(INT64_MIN, INT64_MAX), draw_units(INT32_MIN, INT32_MAX),
                           draw_units(INT64_MIN, INT64_MAX), random.between(-30, 30)};
    double const
        real = std::array{0.0,   -0.0,   1.0,      -2.5,      0x1p63,
                          1e308, 5e-324, HUGE_VAL, -HUGE_VAL, std::nan("")}[random.below(10)];
    bool const truth = random.below(2) == 0;
    std::string const word = random.text({"a", "B", "abcdefghijklmno"}, 3);
    values = operand_row{
        std::in_place,
        add(optional(units[0]), {.units = units[0]}),
        add(static_cast<int>(units[1]), {.units = units[1]}),
        add(optional(decimal<2>::from_units(units[2])), {kind::decimal, false, units[2], 2}),
        add(decimal<1>::from_units(units[3]), {kind::decimal, false, units[3], 1}),
        add(optional(real), {.type = kind::real, .real = real}),
        add(optional(truth), naive::make_bool(truth)),
        add(optional(text.copy(word)), naive::make_text(word))};
  }

  operand_row values;
  std::vector<naive::value> fields;
};

using tree_evaluator = std::function<std::string(operand_row const&)>;

template <std::size_t Index>
std::tuple<std::string, tree_evaluator, naive::node> make_case() {
  auto [tree, node] = make_tree<static_cast<kind>(Index % 6 % 5 + (Index % 6 == 5 ? 3 : 0)),
                                2 + Index / 6 % 2, draw(2027, Index)>();
  return {detail::describe_node(tree).text,
          [tree](operand_row const& values) { return evaluate_as_text(tree, values); }, node};
}

}  // namespace

TEST_CASE("random expressions equal a naive evaluator, with nulls and extreme values") {
  auto const cases = []<std::size_t... I>(std::index_sequence<I...>) {
    return std::vector{make_case<I>()...};
  }(std::make_index_sequence<SLUICE_RANDOM_EXPRESSIONS>{});
  random_generator random(2027);
  detail::arena text;
  std::map<std::string, int> outcome_counts;
  for (int i = 0; i < 400; ++i) {
    random_operands const operands(random, text);
    for (auto const& [description, evaluate, node] : cases) {
      std::string const expected = naive::evaluate_as_text(node, operands.fields);
      if (std::string const actual = evaluate(operands.values); actual != expected)
        FAIL(description << " is " << actual << ", but expected " << expected << ", for "
                         << detail::describe_row(operands.values, false));
      ++outcome_counts[expected];
    }
  }
  for (char const* outcome : {"null", "overflow", "division by zero", "true", "false", "nan"})
    CHECK(outcome_counts[outcome] > 20);
}
