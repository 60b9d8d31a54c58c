#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <source_location>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/operation/parameters.hpp>
#include <sluice/pipe/stage_list.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/schema.hpp>

// A stage describes, and runs nothing. It has:
//
//     static auto output(In);                // the schema that it makes of `In`, or a diagnostic
//     template <class In, class Live>
//     using input = ...;                     // the part of `In` that it needs, to make `Live`
//
// For the plan it has a `name()`. A stage that works on each row alone also declares whether it
// `preserves(name)`: whether a field of that name in its output is the one from its input.
//
// Where a stage needs arguments, as `derive<"a">(fn)` does, the name alone is a *builder*. A
// builder that is piped as it stands is asked for `to_stage()`.
namespace sluice {

namespace detail {

struct pipeable {};
struct invalid_pipeline;

template <class Left, class Right>
auto join_parts(Left const& left, Right const& right, std::source_location location);

/// The right side of a `|`, with the line that it stands on.
template <class Part>
struct located {
  located(Part const& right, std::source_location here = std::source_location::current())
      : part(right), location(here) {}

  Part const& part;
  std::source_location location;
};

/// The lambda of `Stage` and the fields that it takes from `Left`, where both are known.
template <class Left, class Stage>
struct lambda_call {
  using function = void;
  using arguments = void;
};

/// The base of stages and builders.
template <class Self>
struct stage : pipeable {
  template <class Left>
  friend auto operator|(Left const& left, located<Self> right) {
    // A compiler shows every call down to the first attempt at a lambda's body, so that is here.
    using call = lambda_call<Left, Self>;
    using result =
        std::conditional_t<has_invalid_body<typename call::function, typename call::arguments>,
                           diagnostic::invalid_function,
                           decltype(join_parts(left, right.part, right.location))>;
    if constexpr (std::is_base_of_v<check_error, result>) {
      report_error<result>();
      return std::conditional_t<reported<result>, result, invalid_pipeline>{};
    } else {
      return join_parts(left, right.part, right.location);
    }
  }
};

/// The "schema" before a source, and the one after a sink.
struct before_source {};
struct after_sink {};

namespace diagnostic {
template <class Target>
struct reassigned_pipe : check_error {
  static constexpr std::string get_message() {
    return "the type of a pipe lists its stages, so a variable cannot take a pipe with other "
           "stages. Give each pipe a variable of its own, or add a stage at run time with "
           "enabled_if(condition, stage).";
  }
};
}  // namespace diagnostic

}  // namespace detail

/// Stages joined by `|`. It is a value that can be copied, kept and joined to others.
template <class... Stages>
struct pipeline : detail::stage<pipeline<Stages...>> {
  /// It only says what to write instead of `pipe = pipe | stage`.
  template <std::derived_from<detail::pipeable> Other>
    requires(!std::derived_from<pipeline, Other>)
  operator Other() const {
    detail::report_error<detail::diagnostic::reassigned_pipe<Other>>();
    std::unreachable();
  }
  detail::stage_list stages;
};

/// A stage, or a pipeline of them.
template <class T>
concept pipe_part = std::derived_from<T, detail::pipeable>;

namespace detail {

/// What is left of a pipeline once a diagnostic in it has been reported.
struct invalid_pipeline : stage<invalid_pipeline> {};

namespace diagnostic {

template <class T>
struct not_a_stage : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "only stages can be joined with |, and not {}. An operation goes inside each<...> or "
        "every<...>, a function inside filter<...>(...) or derive<...>(...), a file's name inside "
        "source(...) or sink(...), and a range inside rows(...).",
        {spell_type<T>()});
  }
};

template <class Builder>
struct missing_arguments : check_error {
  static constexpr std::string get_message() {
    return "this stage needs its arguments in parentheses, as in split<...>(','), "
           "filter<...>(function) or sink(\"out.csv\").";
  }
};

template <class Stage>
struct misplaced_stage : check_error {
  static constexpr std::string get_message() {
    return "a source must be the first stage, and a sink the last.";
  }
};

}  // namespace diagnostic

/// The base of builders that cannot do without their arguments.
template <class Self>
struct needs_arguments : stage<Self> {
  static constexpr diagnostic::missing_arguments<Self> to_stage() { return {}; }
};

/// The name that the plan gives a `derive` or `filter` of the built-in function `F`.
template <class F>
inline constexpr std::string_view display_name{};

template <class Stage>
concept source_stage_like = Stage::is_source;

/// A stage that works on each row alone.
template <class Stage>
concept row_stage = requires {
  { Stage::preserves("") } -> std::same_as<bool>;
  typename Stage::template input<columns<>, columns<>>;
};

/// The schema after a stage, or a diagnostic.
template <class In, class Stage>
constexpr auto schema_after() {
  if constexpr (is_error(In{})) {
    return In{};
  } else if constexpr (std::is_same_v<In, after_sink> ||
                       source_stage_like<Stage> != std::is_same_v<In, before_source>) {
    return diagnostic::misplaced_stage<Stage>{};
  } else {
    return located_in<decltype(Stage::output(In{})), Stage>{};
  }
}

template <class In, class... Stages>
struct schema_through : std::type_identity<In> {};
template <class In, class Stage, class... Later>
struct schema_through<In, Stage, Later...>
    : schema_through<decltype(schema_after<In, Stage>()), Later...> {};

template <class In, class... Stages>
using output_t = typename schema_through<In, Stages...>::type;

template <class T>
inline constexpr bool has_source = false;
template <class First, class... Later>
inline constexpr bool has_source<pipeline<First, Later...>> = source_stage_like<First>;

/// A pipeline is checked once it has a source, since only then are its fields known.
template <class... Stages>
constexpr auto validate_pipeline(pipeline<Stages...> const& /*whole*/) {
  if constexpr (has_source<pipeline<Stages...>>) {
    return output_t<before_source, Stages...>{};
  } else {
    return before_source{};
  }
}
constexpr invalid_pipeline validate_pipeline(invalid_pipeline /*whole*/) { return {}; }

template <class... Stages>
pipeline<Stages...> make_pipeline(Stages const&... stages) {
  pipeline<Stages...> result;
  (result.stages.append(stages), ...);
  return result;
}

template <class... Stages>
pipeline<Stages...> concatenate_pipelines(pipeline<Stages...> only_one) {
  return only_one;
}

template <class... First, class... Second>
auto concatenate_pipelines(pipeline<First...> const& first, pipeline<Second...> const& second,
                           auto const&... later) {
  return concatenate_pipelines(
      pipeline<First..., Second...>{{}, first.stages.concatenate(second.stages, {})}, later...);
}

template <std::size_t Index, class... Stages>
auto const& get_stage(pipeline<Stages...> const& pipe) {
  return stage_view<Stages...>{pipe.stages.get_entries()}.template get<Index>();
}

template <std::size_t Offset, class Stages, class... New, std::size_t... Before,
          std::size_t... After>
pipeline<std::tuple_element_t<Before, Stages>..., New...,
         std::tuple_element_t<Offset + After, Stages>...>
deduce_spliced(pipeline<New...> const&, std::index_sequence<Before...>,
               std::index_sequence<After...>);

/// The pipe with `replacement` instead of `Count` stages from `Index` on.
template <std::size_t Index, std::size_t Count, class... Stages, class Replacement>
auto splice_stages(pipeline<Stages...> const& pipe, Replacement const& replacement) {
  using result = decltype(deduce_spliced<Index + Count, std::tuple<Stages...>>(
      replacement, std::make_index_sequence<Index>{},
      std::make_index_sequence<sizeof...(Stages) - Index - Count>{}));
  return result{{}, pipe.stages.splice(Index, Count, replacement.stages)};
}

template <class... Stages>
constexpr pipeline<Stages...> const& as_pipeline(pipeline<Stages...> const& whole) {
  return whole;  // NOLINT(bugprone-return-const-ref-from-parameter): a copy is slow to compile.
}

/// Accepts an operand of `|` that is a stage, a pipeline, or a builder that needs no arguments.
template <class T>
constexpr auto check_part() {
  if constexpr (!pipe_part<T>) {
    return diagnostic::not_a_stage<T>{};
  } else if constexpr (requires(T const& part) {
                         { part.to_stage() } -> std::derived_from<check_error>;
                       }) {
    return decltype(std::declval<T const&>().to_stage()){};
  } else {
    return accepted{};
  }
}

template <class T>
constexpr auto as_pipeline(T const& part) {
  if constexpr (is_error(check_part<T>())) {
    report_error<decltype(check_part<T>())>();
    return invalid_pipeline{};
  } else if constexpr (std::is_same_v<T, invalid_pipeline> || requires { part.stages; }) {
    return part;
  } else if constexpr (requires { part.to_stage(); }) {
    return as_pipeline(part.to_stage());
  } else {
    return make_pipeline(part);
  }
}

template <class... Parts>
inline constexpr bool is_invalid =
    (std::is_same_v<decltype(as_pipeline(std::declval<Parts>())), invalid_pipeline> || ...);

template <class Part>
using part_output = decltype(validate_pipeline(as_pipeline(std::declval<Part const&>())));

template <class Left, class Stage>
  requires requires { typename Stage::function_arguments; } &&
           (is_lambda<decltype(Stage::function)>()) && (!is_error(check_part<Left>())) &&
           is_schema<part_output<Left>> &&
           (!is_error(check_known<part_output<Left>>(typename Stage::function_arguments{})))
struct lambda_call<Left, Stage> {
  using function = decltype(Stage::function);
  using arguments = pick<part_output<Left>, typename Stage::function_arguments>;
};

template <class Left, class Right>
inline constexpr bool absorbs_next = false;
template <class... Left, class First, class... Later>
  requires(sizeof...(Left) != 0)
inline constexpr bool absorbs_next<pipeline<Left...>, pipeline<First, Later...>> =
    requires(std::tuple_element_t<sizeof...(Left) - 1, std::tuple<Left...>> const& last,
             First const& next) { last.absorb(next); };

template <class Stage>
concept needs_grouping = Stage::needs_grouping;

/// The indices of the first stage that `needs_grouping`, and of the last before it that is no row
/// stage.
template <class... Stages>
constexpr std::pair<std::size_t, std::size_t> find_grouping() {
  constexpr std::array<bool, sizeof...(Stages)> is_every{needs_grouping<Stages>...};
  constexpr std::array<bool, sizeof...(Stages)> is_row_stage{row_stage<Stages>...};
  std::size_t every = 0;
  std::size_t group = 0;
  for (; every < is_every.size() && !is_every[every]; ++every)
    group = is_row_stage[every] ? group : every;
  return {every, group};
}

/// Lets a grouping absorb the row stages between it and a later `every`, and then that.
template <class... Stages>
auto extend_grouping(pipeline<Stages...> const& whole) {
  constexpr std::size_t every = find_grouping<Stages...>().first;
  constexpr std::size_t group = find_grouping<Stages...>().second;
  if constexpr (every == sizeof...(Stages) || every <= group + 1) {
    return whole;
  } else if constexpr (!requires { get_stage<group>(whole).absorb_row_stages(pipeline<>{}); }) {
    return whole;
  } else {
    auto const between = splice_stages<0, group + 1>(
        splice_stages<every, sizeof...(Stages) - every>(whole, pipeline<>{}), pipeline<>{});
    auto const extended =
        get_stage<group>(whole).absorb_row_stages(between).absorb(get_stage<every>(whole));
    return extend_grouping(splice_stages<group, every - group + 1>(whole, as_pipeline(extended)));
  }
}

/// A stage may `absorb` the next, as `group_by` does `every`. The result is a stage or a pipeline.
template <class... Left, class... Right>
auto join_stages(pipeline<Left...> const& left, pipeline<Right...> const& right,
                 std::source_location location) {
  if constexpr (absorbs_next<pipeline<Left...>, pipeline<Right...>>) {
    constexpr std::size_t last = sizeof...(Left) - 1;
    auto const absorbed = as_pipeline(get_stage<last>(left).absorb(get_stage<0>(right)));
    return join_stages(splice_stages<last, 1>(left, absorbed),
                       splice_stages<0, 1>(right, pipeline<>{}), location);
  } else if constexpr ((needs_grouping<Right> || ...)) {
    return extend_grouping(
        pipeline<Left..., Right...>{{}, left.stages.concatenate(right.stages, location)});
  } else {
    return pipeline<Left..., Right...>{{}, left.stages.concatenate(right.stages, location)};
  }
}

/// Returns a pipeline or a diagnostic.
template <class Left, class Right>
auto join_parts([[maybe_unused]] Left const& left, [[maybe_unused]] Right const& right,
                [[maybe_unused]] std::source_location location) {
  if constexpr (is_error(check_part<Left>())) {
    return check_part<Left>();
  } else if constexpr (is_error(check_part<Right>())) {
    return check_part<Right>();
  } else if constexpr (is_invalid<Left const&, Right const&>) {
    return invalid_pipeline{};
  } else {
    auto whole = join_stages(as_pipeline(left), as_pipeline(right), location);
    if constexpr (is_error(decltype(validate_pipeline(whole)){})) {
      return validate_pipeline(whole);
    } else {
      return whole;
    }
  }
}

/// Takes anything else after a stage, so as to say what is wrong with it.
template <pipe_part Left, class Right>
  requires(!pipe_part<Right>)
invalid_pipeline operator|(Left const& /*left*/, Right const& /*right*/) {
  // `filter` is a function, so that it needs no angle brackets.
  using diagnosis =
      std::conditional_t<std::is_function_v<Right>, diagnostic::missing_arguments<Right>,
                         diagnostic::not_a_stage<Right>>;
  report_error<diagnosis>();
  return {};
}

}  // namespace detail
}  // namespace sluice
