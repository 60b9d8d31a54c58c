#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <boost/hana/concat.hpp>

#include <sluice/operation/aggregate/aggregation.hpp>
#include <sluice/operation/binding.hpp>
#include <sluice/operation/concepts.hpp>
#include <sluice/operation/parameters.hpp>
#include <sluice/pipe/buffer_chain.hpp>
#include <sluice/pipe/derive.hpp>
#include <sluice/pipe/every.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/pipe/sort_by.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice {

namespace detail {

namespace diagnostic {

template <class Stage>
struct misplaced_sort_by : check_error {
  static constexpr std::string get_message() {
    return "group_by takes its keys, and then at most one sort_by.";
  }
};

}  // namespace diagnostic

template <class In, class First, class... Later>
constexpr bool starts_with_buffer() {
  if constexpr (is_error(check_binding<First, In>())) {
    return false;
  } else {
    return is_buffer<First, In>;
  }
}

std::string describe_grouping(std::span<std::string_view const> keys,
                              std::span<std::string_view const> order,
                              std::span<std::string const> operations);

template <class Spec, class Op>
std::string describe_in_grouping([[maybe_unused]] Op const& operation) {
  if constexpr (is_grouped_stage<Spec>) {
    return operation.stage.name();
  } else {
    return describe_operation<Spec>();
  }
}

/// The field that holds the condition of a grouping's operation. No user's field starts with a
/// space.
template <std::size_t Index>
inline constexpr auto flag_name =
    joined_literal<" condition ",
                   literal<4>({'0' + Index / 100, '0' + Index / 10 % 10, '0' + Index % 10, 0})>;

/// An aggregator that throws fails the flow. So a condition that may fail is evaluated by a
/// `derive` before the grouping, where its errors are row errors.
template <class Spec>
inline constexpr bool has_fallible_test = expression_traits<test_type<Spec>>::may_fail;

template <std::size_t Index, class Spec>
auto derive_flag() {
  if constexpr (has_fallible_test<Spec>) {
    return make_pipeline(derive<flag_name<Index>>(rebinding<Spec>::test));
  } else {
    return pipeline<>{};
  }
}

/// A `group_by` and the `every` stages that follow it.
template <class Keys, class Order, class... Specs>
struct group_stage : stage<group_stage<Keys, Order, Specs...>> {
  static constexpr std::string_view keyword = sizeof...(Specs) == 0 ? "group_by" : "every";
  /// Without keys there is one group even when there are no rows.
  static constexpr bool is_keyless = Keys::names::size == 0;

  template <class In>
  static constexpr auto output(In /*in*/) {
    using ordered = decltype(concat_names(typename Keys::names{}, typename Order::names{}));
    if constexpr (constexpr auto checked = check_keys<In, ordered>(); is_error(checked)) {
      return located_in<std::remove_const_t<decltype(checked)>, group_stage<Keys, Order>>{};
    } else if constexpr (sizeof...(Specs) == 0) {
      return In{};
    } else if constexpr (starts_with_buffer<In, Specs...>()) {
      return check_buffers<In, pick<In, typename Keys::names>, Order, type_list<Specs...>,
                           Specs...>();
    } else if constexpr ((is_grouped_stage<Specs> || ...)) {
      return diagnostic::every_without_group_by<Specs...>{};
    } else {
      return keys_and<pick<In, typename Keys::names>>(
          check_aggregator<Specs, In, is_keyless, type_list<Specs...>>()...);
    }
  }

  template <class... More>
  [[nodiscard]] constexpr auto absorb(every_stage<More...> const& next) const {
    if constexpr ((has_fallible_test<More> || ...)) {
      return absorb_with_flags(next, std::index_sequence_for<More...>{});
    } else {
      return group_stage<Keys, Order, Specs..., More...>{{},
                                                         hana::concat(operations, next.operations)};
    }
  }

  template <class... More, class Condition>
  [[nodiscard]] auto absorb(conditional_every<every_stage<More...>, Condition> const& next) const {
    constexpr std::size_t index = sizeof...(Specs);
    return make_pipeline(
        derive<flag_name<index>>(next.condition),
        absorb(every_stage<when<More, flag_name<index>>...>{{}, next.every.operations}));
  }

  template <class... More, std::size_t... I>
  [[nodiscard]] auto absorb_with_flags(every_stage<More...> const& next,
                                       std::index_sequence<I...> /*all*/) const {
    constexpr std::size_t first = sizeof...(Specs);
    using flagged = every_stage<std::conditional_t<has_fallible_test<More>,
                                                   with_flag<More, flag_name<first + I>>, More>...>;
    return concatenate_pipelines(derive_flag<first + I, More>()...,
                                 make_pipeline(absorb(flagged{{}, next.operations})));
  }

  /// The grouping lasts through row stages that stand between its buffers.
  template <class... Stages>
    requires(sizeof...(Specs) != 0)
  [[nodiscard]] auto absorb_row_stages(pipeline<Stages...> const& between) const {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return group_stage<Keys, Order, Specs..., grouped_stage<Stages>...>{
          {},
          hana::concat(operations,
                       hana::make_tuple(grouped_stage<Stages>{get_stage<I>(between)}...))};
    }(std::index_sequence_for<Stages...>{});
  }

  /// A `pivot` adds aggregators, and a check of each row before the grouping.
  template <class Pivot>
    requires requires { Pivot::make_row_check(); }
  [[nodiscard]] auto absorb(Pivot const& /*pivot*/) const {
    return make_pipeline(Pivot::make_row_check(), absorb(Pivot::make_aggregators()));
  }

  [[nodiscard]] auto get_state() const { return std::tie(operations); }

  [[nodiscard]] std::string name() const {
    return hana::unpack(operations, [](auto const&... each) {
      std::array<std::string, sizeof...(Specs)> const descriptions{
          describe_in_grouping<Specs>(each)...};
      return describe_grouping(Keys::names::names, Order::names::names, descriptions);
    });
  }

  hana::tuple<operation_in<Specs>...> operations;
};

/// An item in the list of `group_by`: a key or a `sort_by`.
template <class Item>
struct group_spec {
  template <class From>
  constexpr group_spec(From const& from) : item(from) {}

  Item item;
};

template <std::size_t Size>
group_spec(char const (&)[Size]) -> group_spec<key_spec<Size>>;  // NOLINT(*-avoid-c-arrays)
template <std::size_t Size>
group_spec(literal<Size>) -> group_spec<key_spec<Size>>;
template <std::size_t Size>
group_spec(key_spec<Size>) -> group_spec<key_spec<Size>>;
template <class Order>
group_spec(sort_stage<Order>) -> group_spec<sort_stage<Order>>;

template <class... Keys>
constexpr auto make_group_stage(ordering<Keys...> keys) {
  return group_stage<decltype(keys), ordering<>>{};
}

template <group_spec Next, group_spec... Later, class... Keys>
constexpr auto make_group_stage(ordering<Keys...> /*keys*/) {
  using item = decltype(Next.item);
  if constexpr (!pipe_part<item>) {
    return make_group_stage<Later...>(
        ordering<Keys..., key<Next.item.name, Next.item.descending, Next.item.nulls_last>>{});
  } else if constexpr (sizeof...(Later) == 0) {
    return group_stage<ordering<Keys...>, typename item::order>{};
  } else {
    report_error<diagnostic::misplaced_sort_by<item>>();
    return invalid_pipeline{};
  }
}

}  // namespace detail

/// Groups rows by any number of keys, for the `every` that follows: `group_by<"a", desc<"b">>`.
/// A closing `sort_by<…>` orders the rows of each group. Groups come in key order; without an
/// `every`, so do their rows.
template <detail::group_spec... Items>
inline constexpr auto group_by = detail::make_group_stage<Items...>(detail::ordering<>{});

}  // namespace sluice
