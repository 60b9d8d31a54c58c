#pragma once

#include <cstddef>
#include <source_location>
#include <type_traits>
#include <utility>

#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/operator/fan_out.hpp>
#include <sluice/operator/streaming.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/stage_list.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/plan/rewrite.hpp>
#include <sluice/plan/stage_traits.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/flat_tuple.hpp>
#include <sluice/value/state.hpp>

// The physical planner. It goes forwards through the stages for their schemas, and constructs their
// operators on the way back. Each operator's `input` is only what it and its consumers use, which
// prunes the unused fields all the way to the scan.
namespace sluice::detail {

/// Where a stage stands in the plan.
struct lowering_site {
  /// Adds the node of `stage`, after the operator before it.
  template <class Stage>
  [[nodiscard]] operator_node& add_node(Stage const& stage,
                                        operator_kind kind = operator_kind::streaming) const {
    state_writer state;
    if constexpr (!std::is_empty_v<Stage>) state.add(stage);
    operator_node& node = plan.add_node(stage.name(), state, kind, upstream, location);
    if constexpr (requires { Stage::field_prefix; }) node.field_prefix = Stage::field_prefix;
    return node;
  }

  /// The same for a stage whose inputs are only its inner pipes.
  template <class Stage>
  [[nodiscard]] operator_node& add_junction(Stage const& stage, operator_kind kind) const {
    return lowering_site{plan, nullptr, location}.add_node(stage, kind);
  }

  plan_builder& plan;
  operator_node* upstream;  ///< Null for a source.
  std::source_location location;
};

/// Each kind of stage specializes it with `static auto lower<In>(site, stage, downstream)`, which
/// returns the `row_consumer` for the stage's input. It calls `downstream.lower(node)` for that of
/// its output. The primary template is for a stage that has a `kernel`.
template <class Stage>
struct lowering {
  template <class In>
  static auto lower(lowering_site site, Stage const& stage, auto const& downstream) {
    operator_node& node = site.add_node(stage);
    set_node_traits<In, Stage>(node);
    auto const next = downstream.lower(node);
    using result = streaming_operator<Stage, In, std::remove_const_t<decltype(next)>>;
    node.fields = result::input::names;
    return result{&node, &stage, next};
  }
};

/// What the rows at the end of a pipe go into. A pipe that ends in a sink has no `node`.
template <row_consumer Consumer>
struct pipe_end {
  Consumer consumer;
  operator_node* node = nullptr;
};

/// The rest of a pipe, whose input is `In`.
template <class In, class End, class... Stages>
struct remaining_stages {
  auto lower(operator_node* upstream) const {
    if constexpr (is_schema<In>) {
      end.node->add_input(*upstream);
      return adapt_input<In>(end.consumer);
    } else {
      return null_consumer{};
    }
  }
  auto lower(operator_node& upstream) const { return lower(&upstream); }

  plan_builder& plan;
  stage_entry const* entries;
  End const& end;
};

template <class In, class End, class Stage, class... Later>
struct remaining_stages<In, End, Stage, Later...> {
  auto lower(operator_node* upstream) const {
    return lowering<Stage>::template lower<In>(
        {plan, upstream, entries->location}, stage_view<Stage>{entries}.template get<0>(),
        remaining_stages<output_t<In, Stage>, End, Later...>{plan, entries + 1, end});
  }
  auto lower(operator_node& upstream) const { return lower(&upstream); }

  plan_builder& plan;
  stage_entry const* entries;
  End const& end;
};

template <class In, class End, class... Stages>
auto lower_rewritten(plan_builder& plan, operator_node* upstream, pipeline<Stages...> const& pipe,
                     End const& end) {
  return remaining_stages<In, End, Stages...>{plan, plan.add_stages(pipe.stages), end}.lower(
      upstream);
}

/// Rewrites and lowers a pipe that rows of `In` reach from `upstream`. One that has a source
/// ignores them.
template <class In, class Pipe, class End = pipe_end<null_consumer>>
auto lower_pipe(plan_builder& plan, operator_node* upstream, Pipe const& pipe,
                End const& end = {}) {
  using start = std::conditional_t<has_source<Pipe>, before_source, In>;
  return lower_rewritten<start>(plan, has_source<Pipe> ? nullptr : upstream, rewrite<start>(pipe),
                                end);
}

/// Lowers `Count` inner pipes in order, each with `lower_one(index)`, and returns the consumer that
/// pushes rows of `In` into them all.
template <class In, std::size_t Count>
auto lower_inner_pipes(auto const& lower_one) {
  return [&]<std::size_t... I>(std::index_sequence<I...>) {
    // Braces evaluate their elements in order.
    flat_tuple<decltype(lower_one(hana::size_c<I>))...> const consumers{
        {lower_one(hana::size_c<I>)}...};
    return make_fan_out<In>(get_at<I>(consumers)...);
  }(std::make_index_sequence<Count>{});
}

}  // namespace sluice::detail
