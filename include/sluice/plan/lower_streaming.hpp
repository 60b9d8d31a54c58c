#pragma once

#include <concepts>
#include <optional>
#include <type_traits>

#include <sluice/execution/operator_node.hpp>
#include <sluice/operator/each.hpp>
#include <sluice/operator/either.hpp>
#include <sluice/operator/filter.hpp>
#include <sluice/operator/limit.hpp>
#include <sluice/operator/project.hpp>
#include <sluice/operator/scan_filter.hpp>
#include <sluice/operator/sequential.hpp>
#include <sluice/operator/serialized_rows.hpp>
#include <sluice/operator/split.hpp>
#include <sluice/pipe/branch.hpp>
#include <sluice/pipe/enabled_if.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/sequential.hpp>
#include <sluice/plan/lowering.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/make_as.hpp>

// The stages that stay within a pipeline. Those with a kernel need no specialization.
namespace sluice::detail {

template <class Stage>
  requires std::derived_from<Stage, sequential_stage<Stage>>
struct lowering<Stage> {
  template <class In>
  static auto lower(lowering_site site, Stage const& stage, auto const& downstream) {
    operator_node& node = site.add_node(stage, operator_kind::sequential);
    auto const next = downstream.lower(node);
    using result = sequential_operator<Stage, In, std::remove_const_t<decltype(next)>>;
    node.fields = result::input::names;
    return result{&node, &stage, next};
  }
};

template <>
struct lowering<limit_stage> {
  template <class In>
  static auto lower(lowering_site site, std::same_as<limit_stage> auto const& stage,
                    auto const& downstream) {
    operator_node& node = site.add_node(stage, operator_kind::limit);
    node.is_finished = stage.count == 0;
    auto const next = downstream.lower(node);
    node.fields = decltype(next)::input::names;
    return limit_operator<std::remove_const_t<decltype(next)>>{&node, stage.count, next};
  }
};

template <class Filter>
struct lowering<scan_filter_stage<Filter>> {
  template <class In>
  static auto lower(lowering_site site, scan_filter_stage<Filter> const& stage,
                    auto const& downstream) {
    operator_node& node = site.add_node(stage);
    set_node_traits<In, Filter>(node);
    auto const next = downstream.lower(node);
    using result = scan_filter_operator<decltype(stage.filter.function), In,
                                        std::remove_const_t<decltype(next)>>;
    node.fields = result::input::names;
    return result{&node, &stage.filter.function, next};
  }
};

template <class... Pipes>
struct lowering<branch_stage<Pipes...>> {
  template <class In>
  static auto lower(lowering_site site, branch_stage<Pipes...> const& stage,
                    auto const& /*downstream*/) {
    return lower_inner_pipes<In, sizeof...(Pipes)>([&](auto index) {
      return lower_pipe<In>(site.plan, site.upstream, hana::at(stage.pipes, index));
    });
  }
};

/// A pipe that is not enabled adds nothing to the plan.
template <class Pipe>
struct lowering<optional_stage<Pipe>> {
  template <class In>
  static auto lower(lowering_site site, optional_stage<Pipe> const& stage, auto const& downstream) {
    operator_node& node = site.add_junction(stage, operator_kind::union_all);
    auto const next = downstream.lower(node);
    node.fields = decltype(next)::input::names;
    auto const lower_enabled = [&] {
      return lower_pipe<In>(site.plan, site.upstream, stage.pipe, pipe_end{next, &node});
    };
    using result = either_consumer<In, decltype(lower_enabled()), decltype(adapt_input<In>(next))>;
    if (stage.is_enabled) return result{lower_enabled(), adapt_input<In>(next)};
    node.add_input(*site.upstream);
    return result{std::nullopt, adapt_input<In>(next)};
  }
};

/// Each side pushes straight into the next operator, in its turn. A later side that takes the
/// incoming rows holds them in a spool until then.
template <class... Pipes>
struct lowering<merge_stage<Pipes...>> {
  template <class In>
  static auto lower(lowering_site site, merge_stage<Pipes...> const& stage,
                    auto const& downstream) {
    operator_node& node = site.add_junction(stage, operator_kind::union_all);
    auto const next = downstream.lower(node);
    using next_type = std::remove_const_t<decltype(next)>;
    node.fields = next_type::input::names;
    return lower_inner_pipes<In, sizeof...(Pipes)>([&](auto index) {
      auto const& pipe = hana::at(stage.pipes, index);
      if constexpr (decltype(index)::value == 0 ||
                    has_source<std::remove_cvref_t<decltype(pipe)>>) {
        return lower_pipe<In>(site.plan, site.upstream, pipe, pipe_end{next, &node});
      } else {
        auto const [spool, spool_node] = site.plan.add_spool(
            node, make_as<byte_consumer, deserializer<next_type>>(next, "after a merge"));
        return lower_pipe<In>(
            site.plan, site.upstream, pipe,
            pipe_end{serializing_sink<typename next_type::input>{spool}, spool_node});
      }
    });
  }
};

}  // namespace sluice::detail
