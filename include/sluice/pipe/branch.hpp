#pragma once

#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>

// Stages that hold whole pipes. Such a pipe either has a source of its own, or takes the rows that
// reach the stage.
namespace sluice {

namespace detail {

namespace diagnostic {

template <class Pipe>
struct branch_without_sink : check_error {
  static constexpr std::string get_message() {
    return "each pipe of a branch must end in a sink. To bring pipes together again, use merge or "
           "co_group.";
  }
};

template <class Pipe>
struct side_with_sink : check_error {
  static constexpr std::string get_message() {
    return "a pipe that is merged or joined must give rows, and so cannot end in a sink.";
  }
};

template <class First, class Other>
struct mismatched_sides : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "merge needs the same field names and types on every side, but one has {} and another {}. "
        "Use retain, rename_field or convert on one.",
        {spell_type<First>(), spell_type<Other>()});
  }
};

}  // namespace diagnostic

template <class T>
using pipeline_of = std::decay_t<decltype(as_pipeline(std::declval<T const&>()))>;

/// What an inner pipe ends with, where rows of `In` reach the stage that holds it.
template <class In, class... Stages>
constexpr auto inner_output(std::type_identity<pipeline<Stages...>> /*pipe*/) {
  return output_t<std::conditional_t<has_source<pipeline<Stages...>>, before_source, In>,
                  Stages...>{};
}

/// The same, for one that must give rows.
template <class In, class Pipe>
constexpr auto side_output() {
  constexpr auto ending = inner_output<In>(std::type_identity<Pipe>{});
  if constexpr (std::is_same_v<decltype(ending), after_sink const>) {
    return diagnostic::side_with_sink<Pipe>{};
  } else {
    return ending;
  }
}

template <class... Pipes>
struct branch_stage : stage<branch_stage<Pipes...>> {
  static constexpr bool is_source = (has_source<Pipes> && ...);

  template <class In>
  static constexpr auto output(In /*in*/) {
    return first_error_or(after_sink{}, check<In, Pipes>()...);
  }

  static std::string name() { return "branch"; }

  hana::tuple<Pipes...> pipes;

 private:
  template <class In, class Pipe>
  static constexpr auto check() {
    constexpr auto ending = inner_output<In>(std::type_identity<Pipe>{});
    if constexpr (is_schema<std::remove_const_t<decltype(ending)>>) {
      return diagnostic::branch_without_sink<Pipe>{};
    } else {
      return ending;
    }
  }
};

/// Whether two schemas have the same plain types, by position.
template <class A, class B>
inline constexpr bool have_same_types = false;
template <class... A, class... B>
  requires(sizeof...(A) == sizeof...(B))
inline constexpr bool have_same_types<columns<A...>, columns<B...>> =
    (std::is_same_v<plain_t<typename A::type>, plain_t<typename B::type>> && ...);

template <class... A>
constexpr columns<A...> widest(columns<A...> only_one) {
  return only_one;
}

/// The first schema, with each field nullable if it is so in any, by position.
template <class... A, class... B, class... Later>
constexpr auto widest(columns<A...> /*a*/, columns<B...> /*b*/, Later... later) {
  return widest(
      columns<column<A::name, nullable_t<typename A::type, is_nullable<typename B::type>>>...>{},
      later...);
}

template <class... Pipes>
struct merge_stage : stage<merge_stage<Pipes...>> {
  static constexpr bool is_source = (has_source<Pipes> && ...);

  template <class In>
  static constexpr auto output(In /*in*/) {
    if constexpr (constexpr auto sides = first_error_or(accepted{}, side_output<In, Pipes>()...);
                  is_error(sides)) {
      return sides;
    } else {
      return merged(side_output<In, Pipes>()...);
    }
  }

  [[nodiscard]] auto get_state() const { return std::tie(); }

  static std::string name() { return "merge"; }

  hana::tuple<Pipes...> pipes;

 private:
  template <class First, class Other>
  static constexpr auto in_order_of() {
    if constexpr (without<First, Other>::size != 0 || First::size != Other::size) {
      return diagnostic::mismatched_sides<First, Other>{};
    } else if constexpr (using_order<First, Other>::fits) {
      return typename using_order<First, Other>::type{};
    } else {
      return diagnostic::mismatched_sides<First, Other>{};
    }
  }

  template <class First, class Other>
  struct using_order {
    using type = pick<Other, typename First::field_names>;
    static constexpr bool fits = have_same_types<First, type>;
  };

  template <class First, class... Others>
  static constexpr auto merged(First first, Others... /*others*/) {
    if constexpr (constexpr auto alike =
                      first_error_or(accepted{}, in_order_of<First, Others>()...);
                  is_error(alike)) {
      return alike;
    } else {
      return widest(first, in_order_of<First, Others>()...);
    }
  }
};

template <template <class...> class Stage, class... Parts>
auto holding(Parts const&... parts) {
  if constexpr (is_invalid<Parts const&...>) {
    return invalid_pipeline{};
  } else {
    return Stage<pipeline_of<Parts>...>{{}, hana::make_tuple(as_pipeline(parts)...)};
  }
}

}  // namespace detail

/// The pipe that changes nothing: a side of `merge` or a join that is the incoming rows as they
/// are.
inline pipeline<> const same_rows{};

/// Sends each row down all of these pipes, which end in sinks. What comes before runs once.
template <pipe_part First, pipe_part... Rest>
auto branch(First const& first, Rest const&... rest) {
  return detail::holding<detail::branch_stage>(first, rest...);
}

/// All rows of the first pipe, then all of the next, and so on. They need the same fields, in any
/// order.
template <pipe_part First, pipe_part... Rest>
auto merge(First const& first, Rest const&... rest) {
  return detail::holding<detail::merge_stage>(first, rest...);
}

}  // namespace sluice
