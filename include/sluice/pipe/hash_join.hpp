#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/pipe/join_condition.hpp>
#include <sluice/pipe/join_side.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/sort_by.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>

namespace sluice {

namespace detail {

namespace diagnostic {
template <class Keys>
struct both_sides_as_arguments : check_error {
  static constexpr std::string get_message() {
    return "hash_join takes just its right side, as in left | hash_join<\"key\">(right).";
  }
};
}  // namespace diagnostic

enum class join_kind : std::uint8_t { inner, left, semi, anti };

template <class Keys, class Right, join_kind Kind, class Condition = no_condition>
struct hash_join_stage : stage<hash_join_stage<Keys, Right, Kind, Condition>> {
  using left = join_side<pipeline<>, Keys, ordering<>, false>;

  template <class In>
  using added = std::conditional_t<Kind == join_kind::semi || Kind == join_kind::anti, columns<>,
                                   typename Right::template values<In>>;

  template <class In>
  static constexpr auto output(In /*in*/) {
    if constexpr (constexpr auto keys = check_sides<In, left, Right>(); is_error(keys)) {
      return keys;
    } else {
      return unless_error(check_join_condition<Condition, In, typename Right::template rows<In>,
                                               typename Right::key_names>(),
                          check_distinct(concat<In, added<In>>{}));
    }
  }

  /// Null keys match each other. Otherwise they match nothing.
  [[nodiscard]] hash_join_stage matching_nulls() const { return {{}, right, condition, true}; }

  /// Rows match only if `residual`, on the fields of both, is true as well.
  template <field_expression Residual>
  [[nodiscard]] auto where(Residual const& residual) const {
    auto extended = extend_condition(condition, residual);
    return hash_join_stage<Keys, Right, Kind, decltype(extended)>{
        {}, right, std::move(extended), matches_nulls};
  }

  [[nodiscard]] auto get_state() const { return std::tie(condition, matches_nulls); }

  [[nodiscard]] std::string name() const {
    constexpr std::array kinds{"inner", "left", "semi", "anti"};
    return format_message("hash_join ({}) on {}{}", kinds[static_cast<std::size_t>(Kind)],
                          Keys::names::size == 0 ? "nothing" : join_names(Keys::names::names),
                          describe_condition(condition));
  }

  Right right;
  Condition condition{};
  bool matches_nulls = false;
};

template <class Keys>
struct hash_join_builder : needs_arguments<hash_join_builder<Keys>> {
  /// A row for each match.
  auto operator()(pipe_part auto const& right) const { return make<join_kind::inner>(right); }
  /// The same, and a row with nulls where there is no match.
  [[nodiscard]] auto left(pipe_part auto const& right) const {
    return make<join_kind::left>(right);
  }
  /// Each row that has a match, once and as it is.
  [[nodiscard]] auto semi(pipe_part auto const& right) const {
    return make<join_kind::semi>(right);
  }
  /// Each row that has none.
  [[nodiscard]] auto anti(pipe_part auto const& right) const {
    return make<join_kind::anti>(right);
  }

  auto operator()(pipe_part auto const& /*left*/, pipe_part auto const& /*right*/) const {
    report_error<diagnostic::both_sides_as_arguments<typename Keys::names>>();
    return invalid_pipeline{};
  }

 private:
  template <join_kind Kind, class Pipe>
  static auto make(Pipe const& right) {
    if constexpr (is_invalid<Pipe const&>) {
      return invalid_pipeline{};
    } else {
      auto side = make_side<Keys, ordering<>, Kind == join_kind::left>(as_pipeline(right));
      return hash_join_stage<Keys, decltype(side), Kind>{{}, std::move(side)};
    }
  }
};

}  // namespace detail

/// `left | hash_join<"key">(right)` streams rows against a table of the right side, and keeps their
/// order. A row gains the right side's other fields. `.left`, `.semi` and `.anti` replace
/// the parentheses.
template <literal... Keys>
inline constexpr detail::hash_join_builder<detail::ordering<detail::key<Keys, false>...>>
    hash_join{};

/// Pairs each row with every row of `right`.
auto cross_join(pipe_part auto const& right) { return hash_join<>(right); }

}  // namespace sluice
