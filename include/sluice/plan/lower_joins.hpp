#pragma once

#include <initializer_list>
#include <type_traits>
#include <utility>

#include <sluice/exchange/group_scan.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/operator/fan_out.hpp>
#include <sluice/operator/join/co_group.hpp>
#include <sluice/operator/join/hash_join.hpp>
#include <sluice/operator/join/join_table.hpp>
#include <sluice/operator/serialized_rows.hpp>
#include <sluice/pipe/co_group.hpp>
#include <sluice/pipe/hash_join.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/plan/lowering.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/make_as.hpp>

namespace sluice::detail {

template <class Joiner, class... Sides>
struct lowering<co_group_stage<Joiner, Sides...>> {
  template <class In>
  static auto lower(lowering_site site, co_group_stage<Joiner, Sides...> const& stage,
                    auto const& downstream) {
    operator_node& node = site.add_junction(stage, operator_kind::breaker);
    auto next = downstream.lower(node);
    node.fields = decltype(next)::input::names;
    using breaker = sort_merge_join<In, typename decltype(next)::input, Joiner,
                                    std::index_sequence_for<Sides...>, Sides...>;

    std::initializer_list<run_store*> const stores{
        (static_cast<void>(sizeof(Sides)), &site.plan.add_run_store(node))...};
    site.plan.add_group_scan(make_as<group_scan, typename breaker::template scan<decltype(next)>>(
        node, stores, stage, next));
    return lower_inner_pipes<In, sizeof...(Sides)>([&](auto index) {
      auto const& side = hana::at(stage.sides, index);
      using sink = typename breaker::template sink<decltype(index)::value,
                                                   std::remove_cvref_t<decltype(side)>>;
      return lower_pipe<In>(site.plan, site.upstream, side.pipe,
                            pipe_end{sink{stores.begin()[index], &node}, &node});
    });
  }
};

template <class Keys, class Right, join_kind Kind, class Condition>
struct lowering<hash_join_stage<Keys, Right, Kind, Condition>> {
  using stage_type = hash_join_stage<Keys, Right, Kind, Condition>;
  static constexpr bool has_own_source = has_source<typename Right::pipe_type>;

  template <class In>
  static auto lower(lowering_site site, stage_type const& stage, auto const& downstream) {
    operator_node& node = site.add_node(
        stage, has_own_source ? operator_kind::streaming_join : operator_kind::breaker);
    auto next = downstream.lower(node);
    using live = typename decltype(next)::input;
    using build_rows = typename Right::template rows<In>;
    using added = only<typename stage_type::template added<In>, live>;
    using tested = typename Condition::arguments;
    using table = join_table<shared_codec<In, typename stage_type::left, Right>,
                             only<build_rows, added, without<only<build_rows, tested>, In>>>;
    using probe =
        hash_join_probe<only<In, live, tested, typename Keys::names>, typename Keys::names, table,
                        added, Kind, Condition, decltype(next)>;
    using build =
        join_build_sink<only<build_rows, typename Right::key_names, typename table::values>,
                        typename table::codec, typename Right::key_names, typename table::values>;
    node.fields = probe::input::names;
    node.effects = operator_effects::row_errors;

    auto owned_table = make_as<any_join_table, table>();
    if constexpr (!std::is_same_v<Condition, no_condition>) {
      owned_table->condition =
          make_as<any_pair_test, serialized_pair_test<Condition, typename probe::probe_values,
                                                      typename table::values>>(stage.condition);
    }
    auto probers = make_as<byte_consumer, typename probe::prober_factory>(
        static_cast<table&>(*owned_table), stage.condition, node, next);
    hash_join_state* const join = site.plan.add_hash_join(
        node, Kind, std::move(owned_table), std::move(probers), [](hash_join_state* state) {
          return make_as<byte_consumer, deserializer<probe>>(probe{state}, "in a join");
        });
    [[maybe_unused]] auto const build_side =
        lower_pipe<In>(site.plan, site.upstream, stage.right.pipe,
                       pipe_end{build{join, stage.matches_nulls}, &node});
    if constexpr (has_own_source) {
      return probe{join};
    } else {
      return make_fan_out<In>(build_side, probe{join});
    }
  }
};

}  // namespace sluice::detail
