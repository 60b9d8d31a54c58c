#pragma once

#include <string>
#include <type_traits>
#include <utility>

#include <sluice/expression/logic.hpp>
#include <sluice/operation/parameters.hpp>
#include <sluice/schema/diagnostics.hpp>

// The residual condition of a join: what `.where` adds to its keys.
namespace sluice::detail {

namespace diagnostic {

template <class Fields>
struct ambiguous_field : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "both sides of the join have {}, so its condition cannot name that. End one side with "
        "with_prefix<\"r_\">.",
        {spell_type<Fields>()});
  }
};

}  // namespace diagnostic

struct no_condition {
  using arguments = fields<>;
};

template <field_expression More>
condition_function<More> extend_condition(no_condition /*none*/, More more) {
  return {std::move(more)};
}

template <class Tree, field_expression More>
auto extend_condition(condition_function<Tree> const& condition, More const& more) {
  return make_predicate(condition.tree && more);
}

template <class Condition>
std::string describe_condition([[maybe_unused]] Condition const& condition) {
  if constexpr (std::is_same_v<Condition, no_condition>) {
    return {};
  } else {
    return format_message(" where {}", condition.describe());
  }
}

/// Accepts if `Condition` suits a row of `Left` with a row of `Right`, whose keys are `RightKeys`.
template <class Condition, class Left, class Right, class RightKeys>
constexpr auto check_join_condition() {
  using names = typename Condition::arguments;
  if constexpr (std::is_same_v<Condition, no_condition>) {
    return accepted{};
  } else if constexpr (using shared = only<only<without<Right, RightKeys>, Left>, names>;
                       shared::size != 0) {
    return diagnostic::ambiguous_field<typename shared::field_names>{};
  } else {
    return check_function<Condition, concat<Left, without<Right, Left>>, names>();
  }
}

}  // namespace sluice::detail
