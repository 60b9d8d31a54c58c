#pragma once

#include <initializer_list>
#include <type_traits>

#include <sluice/exchange/group_scan.hpp>
#include <sluice/exchange/row_run_sink.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/operation/aggregate/aggregation.hpp>
#include <sluice/operation/aggregate/single_group.hpp>
#include <sluice/operation/binding.hpp>
#include <sluice/operator/aggregate/aggregator_set.hpp>
#include <sluice/operator/aggregate/buffer_processor.hpp>
#include <sluice/operator/aggregate/hash_aggregate.hpp>
#include <sluice/operator/aggregate/row_processors.hpp>
#include <sluice/operator/aggregate/sort_aggregate.hpp>
#include <sluice/operator/top_n.hpp>
#include <sluice/pipe/group_by.hpp>
#include <sluice/pipe/sort_by.hpp>
#include <sluice/pipe/unique.hpp>
#include <sluice/plan/lowering.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/plan/rules/limit_group_rows.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/make_as.hpp>

// `group_by`, `sort_by` and `unique`. A breaker's type names only the fields that it uses.
namespace sluice::detail {

inline constexpr hana::tuple<> no_operations{};

template <class In, class Keys, class Aggregators, row_consumer Next>
auto add_hash_aggregate(plan_builder& plan, operator_node& node,
                        typename Aggregators::settings const& settings, Next const& next) {
  using breaker =
      hash_aggregate<only<In, typename Keys::names, typename Aggregators::template arguments<In>>,
                     Keys, Aggregators>;
  typename breaker::sink sink{&node, &settings, &plan.add_run_store(node), nullptr};
  node.selectivity = 0.1;
  node.ignores_input_order = !Aggregators::take_positions;
  node.fields = breaker::sink::input::names;
  if constexpr (breaker::has_overflow) {
    sink.overflow_store = &plan.add_run_store(node);
    using scan = typename breaker::template scan<Next, typename breaker::overflow::run>;
    plan.add_group_scan(make_as<group_scan, scan>(
        node, std::initializer_list{sink.store, sink.overflow_store}, settings, next));
  } else {
    plan.add_group_scan(make_as<group_scan, typename breaker::template scan<Next>>(
        node, std::initializer_list{sink.store}, settings, next));
  }
  return sink;
}

template <class In, class Keys, class Order, class Inner, bool HasRowLimit = false,
          row_consumer Next>
auto add_sort_aggregate(plan_builder& plan, operator_node& node,
                        typename Inner::settings const& settings, Next const& next) {
  using breaker =
      sort_aggregate<only<In, typename Keys::names, typename Order::names, typename Inner::reads>,
                     Keys, Order, Inner, HasRowLimit>;
  typename breaker::sink const sink{&plan.add_run_store(node), &node};
  node.fields = breaker::sink::input::names;
  plan.add_group_scan(make_as<group_scan, typename breaker::template scan<Next>>(
      node, std::initializer_list{sink.store}, settings, next));
  return sink;
}

template <class Keys, class Order, class... Specs>
struct lowering<group_stage<Keys, Order, Specs...>> {
  template <class In>
  static auto lower(lowering_site site, group_stage<Keys, Order, Specs...> const& stage,
                    auto const& downstream) {
    operator_node& node = site.add_node(stage, operator_kind::breaker);
    auto next = downstream.lower(node);
    using live = typename decltype(next)::input;
    if constexpr (sizeof...(Specs) == 0) {
      return add_sort_aggregate<In, Keys, Order, row_forwarder<only<In, live>, live>>(
          site.plan, node, no_operations, next);
    } else if constexpr (starts_with_buffer<In, Specs...>()) {
      return add_sort_aggregate<In, Keys, Order, buffer_processor<In, live, Order, Specs...>>(
          site.plan, node, stage.operations, next);
    } else {
      using used = only<In, argument_names<Specs>..., typename rebinding<Specs>::test_names...>;
      constexpr bool is_keyless = Keys::names::size == 0;
      using all = aggregator_set<aggregation<Specs, used, is_keyless>...>;
      using merging = std::conditional_t<
          is_keyless, aggregator_set<keyless_aggregation<aggregation<Specs, used, is_keyless>>...>,
          all>;
      // A hash aggregate knows input positions, but not positions in a sort order.
      if constexpr (merging::can_merge && !(merging::take_positions && Order::names::size != 0)) {
        return add_hash_aggregate<In, Keys, merging>(site.plan, node, stage.operations, next);
      } else {
        return add_sort_aggregate<In, Keys, Order, aggregator_processor<used, live, all>>(
            site.plan, node, stage.operations, next);
      }
    }
  }
};

template <class Keys, class Order, class... Specs>
struct lowering<limited_group_stage<group_stage<Keys, Order, Specs...>>> {
  template <class In>
  static auto lower(lowering_site site, auto const& stage, auto const& downstream) {
    operator_node& node = site.add_node(stage, operator_kind::breaker);
    auto next = downstream.lower(node);
    using buffers = buffer_processor<In, typename decltype(next)::input, Order, Specs...>;
    auto sink = add_sort_aggregate<In, Keys, Order, buffers, true>(site.plan, node,
                                                                   stage.grouping.operations, next);
    sink.max_group_rows = stage.get_max_group_rows();
    return sink;
  }
};

/// Sorting is grouping by the sort fields, and pushing the rows as they are.
template <class Order>
struct lowering<sort_stage<Order>> {
  template <class In>
  static auto lower(lowering_site site, sort_stage<Order> const& stage, auto const& downstream) {
    operator_node& node = site.add_node(stage, operator_kind::breaker);
    auto next = downstream.lower(node);
    using live = typename decltype(next)::input;
    return add_sort_aggregate<In, Order, ordering<>, row_forwarder<only<In, live>, live>>(
        site.plan, node, no_operations, next);
  }
};

template <class Order>
struct lowering<top_n_stage<Order>> {
  template <class In>
  static auto lower(lowering_site site, top_n_stage<Order> const& stage, auto const& downstream) {
    operator_node& node = site.add_node(stage);
    auto const next = downstream.lower(node);
    using result = top_n_operator<Order, std::remove_const_t<decltype(next)>>;
    node.fields = result::input::names;
    return result{&node, stage.count, next};
  }
};

template <literal... Names>
struct lowering<unique_stage<Names...>> {
  template <class In>
  static auto lower(lowering_site site, unique_stage<Names...> const& stage,
                    auto const& downstream) {
    operator_node& node = site.add_node(stage, operator_kind::breaker);
    auto next = downstream.lower(node);
    using live = typename decltype(next)::input;
    using keys = typename unique_stage<Names...>::template keys<In>;
    // Where only the keys are live, no row need be kept.
    if constexpr (without<live, exact_key_fields<pick<In, typename keys::names>>>::size == 0) {
      return add_hash_aggregate<In, keys, aggregator_set<>>(site.plan, node, no_operations, next);
    } else {
      auto sink =
          add_sort_aggregate<In, keys, ordering<>, row_forwarder<only<In, live>, live, true>, true>(
              site.plan, node, no_operations, next);
      sink.max_group_rows = 1;
      return sink;
    }
  }
};

}  // namespace sluice::detail
