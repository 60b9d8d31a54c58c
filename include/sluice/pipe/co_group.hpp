#pragma once

#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/pipe/every.hpp>
#include <sluice/pipe/filter.hpp>
#include <sluice/pipe/join_condition.hpp>
#include <sluice/pipe/join_side.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/sort_by.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>

namespace sluice {

/// The `arguments` of a buffer over a `co_group`: the fields that it reads of each side.
template <class... Fields>
  requires(detail::is_field_list<Fields> && ...)
struct sides {};

namespace detail {

namespace diagnostic {
template <class Op>
struct not_a_join_buffer : check_error {
  static constexpr std::string get_message() {
    return "every after co_group takes one buffer with `using arguments = sides<fields<...>, "
           "...>`, a list for each side. To aggregate joined rows, put a group_by first.";
  }
};

template <class Order>
struct as_of_without_time : check_error {
  static constexpr std::string get_message() {
    return "each side of as_of_join is sorted by one ascending field.";
  }
};
template <class Condition>
struct condition_on_outer_sides : check_error {
  static constexpr std::string get_message() {
    return "where cannot follow an outer join of more than two sides. Join them two at a time.";
  }
};

}  // namespace diagnostic

// What a co_group makes of one key's rows. Each has `results<In, Sides...>()`, the fields after the
// keys.

/// Every way to take a row from each side.
struct all_pairs {
  static constexpr char const* name = "co_group";

  template <class In, class... Sides>
  static constexpr auto results() {
    return concat<typename Sides::template values<In>...>{};
  }
};

/// Each left row, with the last right row that is not later.
struct latest_match {
  static constexpr char const* name = "as_of_join";

  /// The right side's time is left out if it has the left's name.
  template <class In, class Left, class Right>
  using right_values = without<typename Right::template values<In>,
                               only<typename Left::template rows<In>, typename Left::order::names>>;

  template <class In, class Side>
  using times_of = pick<typename Side::template rows<In>, typename Side::order::names>;

  template <class In, class Left, class Right>
  static constexpr auto results() {
    using times = times_of<In, Left>;
    using other_times = times_of<In, Right>;
    if constexpr (times::size != 1 ||
                  !std::is_same_v<typename Left::order,
                                  decltype(ascending(typename times::field_names{}))> ||
                  !std::is_same_v<typename Right::order,
                                  decltype(ascending(typename other_times::field_names{}))>) {
      return diagnostic::as_of_without_time<typename Left::order>{};
    } else {
      return unless_error(
          shared_keys<times, other_times>{},
          concat<typename Left::template values<In>, right_values<In, Left, Right>>{});
    }
  }
};

/// The fields of the first side of two, as a condition sees them.
template <class In, class Left, class Right>
using left_operands = concat<decltype(check_sides<In, Left, Right>()),
                             without<typename Left::template rows<In>, typename Left::key_names>>;

/// The pairs of `Joiner` for which a condition is true.
template <class Joiner, class Condition>
struct conditional_joiner {
  static constexpr char const* name = Joiner::name;

  template <class In, class Left, class Right>
  static constexpr auto results() {
    return unless_error(
        check_join_condition<Condition, left_operands<In, Left, Right>,
                             typename Right::template rows<In>, typename Right::key_names>(),
        Joiner::template results<In, Left, Right>());
  }

  [[nodiscard]] auto get_state() const { return std::tie(condition); }

  Condition condition;
};

template <class Joiner, field_expression More>
conditional_joiner<Joiner, condition_function<More>> add_condition(Joiner /*joiner*/,
                                                                   More const& more) {
  return {{more}};
}

template <class Joiner, class Condition, field_expression More>
auto add_condition(conditional_joiner<Joiner, Condition> const& joiner, More const& more) {
  return add_condition(Joiner{}, joiner.condition.tree && more);
}

template <class Joiner, class Condition>
std::string describe_joiner(conditional_joiner<Joiner, Condition> const& joiner) {
  return describe_condition(joiner.condition);
}
std::string describe_joiner(auto const& /*joiner*/) { return {}; }

/// Whatever a buffer emits.
template <class Op>
struct buffer_over_sides {
  static constexpr char const* name = "co_group with a buffer";

  template <class In, class... Sides>
  static constexpr auto results() {
    if constexpr (requires { known<In, Sides...>(typename Op::arguments{}); }) {
      return known<In, Sides...>(typename Op::arguments{});
    } else {
      return diagnostic::not_a_join_buffer<Op>{};
    }
  }

  template <class In, class... Sides, class... Fields>
    requires(sizeof...(Sides) == sizeof...(Fields))
  static constexpr auto known(sides<Fields...> /*arguments*/) {
    return first_error_or(typename Op::results{},
                          check_known<typename Sides::template rows<In>>(Fields{})...);
  }

  [[nodiscard]] auto get_state() const { return std::tie(op); }

  Op op;
};

template <class Joiner, class... Sides>
struct co_group_stage : stage<co_group_stage<Joiner, Sides...>> {
  static constexpr bool is_source = (has_source<typename Sides::pipe_type> && ...);

  template <class In>
  static constexpr auto output(In /*in*/) {
    if constexpr (constexpr auto keys = check_sides<In, Sides...>(); is_error(keys)) {
      return keys;
    } else if constexpr (constexpr auto results = Joiner::template results<In, Sides...>();
                         is_error(results)) {
      return results;
    } else {
      return check_distinct(concat<decltype(check_sides<In, Sides...>()),
                                   decltype(Joiner::template results<In, Sides...>())>{});
    }
  }

  /// Null keys match each other. Otherwise they match nothing.
  [[nodiscard]] co_group_stage matching_nulls() const { return {{}, sides, joiner, true}; }

  /// Rows match only if `residual`, on the fields of all, is true as well.
  template <field_expression Residual>
  [[nodiscard]] auto where([[maybe_unused]] Residual const& residual) const {
    if constexpr (sizeof...(Sides) == 2) {
      auto extended = add_condition(joiner, residual);
      return co_group_stage<decltype(extended), Sides...>{
          {}, sides, std::move(extended), matches_nulls};
    } else if constexpr ((Sides::is_optional || ...)) {
      report_error<diagnostic::condition_on_outer_sides<Residual>>();
      return invalid_pipeline{};
    } else {
      return make_pipeline(*this, filter(residual));
    }
  }

  template <class Op>
    requires std::is_same_v<Joiner, all_pairs>
  [[nodiscard]] co_group_stage<buffer_over_sides<Op>, Sides...> absorb(
      every_stage<Op> const& next) const {
    return {{}, sides, {hana::at_c<0>(next.operations)}, matches_nulls};
  }

  [[nodiscard]] auto get_state() const { return std::tie(joiner, matches_nulls); }

  [[nodiscard]] std::string name() const {
    return format_message(
        "{} on {}{}", Joiner::name,
        join_names(std::remove_cvref_t<decltype(hana::at_c<0>(sides))>::key_names::names),
        describe_joiner(joiner));
  }

  hana::tuple<Sides...> sides;
  Joiner joiner{};
  bool matches_nulls = false;
};

template <class Joiner, class... Sides>
co_group_stage<Joiner, Sides...> join_sides(Sides... each) {
  return {{}, hana::tuple<Sides...>(std::move(each)...)};
}

template <class Keys>
struct co_group_builder : needs_arguments<co_group_builder<Keys>> {
  /// Keys that every side has, apart from those marked `or_null`.
  auto operator()(auto const& first, auto const& second, auto const&... more) const {
    return make<false, false>(first, second, more...);
  }
  /// Keys that the first side has.
  [[nodiscard]] auto left(auto const& first, auto const& second, auto const&... more) const {
    return make<false, true>(first, second, more...);
  }
  /// Keys that the second of two sides has.
  [[nodiscard]] auto right(auto const& first, auto const& second) const {
    return make<true, false>(first, second);
  }
  /// Keys that any side has.
  [[nodiscard]] auto outer(auto const& first, auto const& second, auto const&... more) const {
    return make<true, true>(first, second, more...);
  }

 private:
  template <bool FirstIsOptional, bool OthersAreOptional, class First, class... Others>
  static auto make(First const& first, Others const&... others) {
    if constexpr (is_invalid<First const&, Others const&...>) {
      return invalid_pipeline{};
    } else {
      return join_sides<all_pairs>(
          make_side<Keys, ordering<>, FirstIsOptional>(as_pipeline(first)),
          make_side<Keys, ordering<>, OthersAreOptional>(as_pipeline(others))...);
    }
  }
};

template <class Keys, class Order>
struct as_of_builder : needs_arguments<as_of_builder<Keys, Order>> {
  template <pipe_part Left, pipe_part Right>
  auto operator()(Left const& left, Right const& right) const {
    if constexpr (is_invalid<Left const&, Right const&>) {
      return invalid_pipeline{};
    } else {
      return join_sides<latest_match>(make_side<Keys, Order, false>(as_pipeline(left)),
                                      make_side<Keys, Order, true>(as_pipeline(right)));
    }
  }
};

}  // namespace detail

/// `co_group<"key">(a, b, …)` joins pipes by sorting them. A row has the keys and then each side's
/// other fields, and rows come in key order. `.left`, `.right` and `.outer` replace the
/// parentheses.
template <literal... Keys>
inline constexpr detail::co_group_builder<detail::ordering<detail::key<Keys, false>...>> co_group{};

/// `as_of_join<"time", "key">(left, right)` gives each left row the last right row of its key whose
/// time is not later, or nulls. Rows come in the order of key and time.
template <literal Time, literal... Keys>
inline constexpr detail::as_of_builder<detail::ordering<detail::key<Keys, false>...>,
                                       detail::ordering<detail::key<Time, false>>>
    as_of_join{};

}  // namespace sluice
