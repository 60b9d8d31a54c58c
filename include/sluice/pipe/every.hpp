#pragma once

#include <string>
#include <utility>

#include <sluice/expression/expression.hpp>
#include <sluice/operation/binding.hpp>
#include <sluice/pipe/operation_builder.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice {

namespace detail {

namespace diagnostic {

template <class... Ops>
struct every_without_group_by : check_error {
  static constexpr std::string get_message() {
    return "every needs a group_by directly before it. An order goes inside that, as in "
           "group_by<\"key\", sort_by<\"time\">>. For one group of all rows, write group_by<>.";
  }
};

}  // namespace diagnostic

template <class Every, field_expression Condition>
struct conditional_every;

/// It only lasts until a `group_by` absorbs it.
template <class... Specs>
struct every_stage : stage<every_stage<Specs...>> {
  static constexpr bool needs_grouping = true;

  template <class In>
  static constexpr auto output(In /*in*/) {
    return diagnostic::every_without_group_by<Specs...>{};
  }

  /// Gives these aggregators only the rows for which `condition` is true.
  template <field_expression Condition>
  [[nodiscard]] conditional_every<every_stage, Condition> where(Condition condition) const {
    return {{}, *this, std::move(condition)};
  }

  hana::tuple<operation_in<Specs>...> operations;
};

template <class Every, field_expression Condition>
struct conditional_every : stage<conditional_every<Every, Condition>> {
  static constexpr auto output(auto in) { return Every::output(in); }

  Every every;
  Condition condition;
};

}  // namespace detail

/// After `group_by`: any number of aggregators, run in one pass, or one buffer.
/// `every<Op>(arguments…)` constructs an operation, and `every<A> | every<B>` is `every<A, B>`.
template <class First, class... Rest>
inline constexpr detail::operation_builder<
    detail::every_stage<First, Rest...>, detail::operation_in<First>, detail::operation_in<Rest>...>
    every{};

}  // namespace sluice
