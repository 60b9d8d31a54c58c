#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <boost/hana/basic_tuple.hpp>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operation/aggregate/aggregation.hpp>
#include <sluice/operation/aggregate/running_aggregator.hpp>
#include <sluice/operation/concepts.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/arena.hpp>

namespace sluice::detail {

/// One worker's copies of the aggregators of a grouping.
template <class Indices, class... Aggregations>
class indexed_aggregators;

template <std::size_t... I, class... Aggregations>
class indexed_aggregators<std::index_sequence<I...>, Aggregations...> {
 public:
  using settings = hana::tuple<typename Aggregations::declared...>;
  struct contexts {
    hana::basic_tuple<typename running_aggregator<Aggregations>::context...> each;
  };

  /// The fields of `In` that they read, and those whose text must last until `complete`.
  template <class In>
  using arguments =
      only<In, typename Aggregations::arguments..., typename Aggregations::test_names...>;
  static constexpr bool keep_text = ((any_text<typename Aggregations::arguments> &&
                                      !keeps_no_text<typename Aggregations::type>) ||
                                     ...);
  static constexpr bool are_bytes =
      !keep_text && (context_is_bytes<typename Aggregations::type> && ...);
  static constexpr bool can_merge = (mergeable_aggregator<typename Aggregations::type> && ...);
  static constexpr bool ignore_order = ((ignores_order<typename Aggregations::type> ||
                                         (mergeable_aggregator<typename Aggregations::type> &&
                                          !takes_position<typename Aggregations::type>)) &&
                                        ...);
  static constexpr bool take_positions = (takes_position<typename Aggregations::type> || ...);

  indexed_aggregators([[maybe_unused]] settings const& declared,
                      [[maybe_unused]] worker_context& worker)
      : all_(typename running_aggregator<Aggregations>::setup{hana::at_c<I>(declared), worker}...) {
  }

  contexts start() { return {decltype(contexts::each){hana::at_c<I>(all_).start()...}}; }

  template <class Row>
  [[gnu::always_inline]] void aggregate([[maybe_unused]] contexts& c,
                                        [[maybe_unused]] Row const& values,
                                        [[maybe_unused]] input_position position) {
    (hana::at_c<I>(all_).aggregate(hana::at_c<I>(c.each), values, position), ...);
  }

  void merge([[maybe_unused]] contexts& c, [[maybe_unused]] contexts& other) {
    (hana::at_c<I>(all_).merge(hana::at_c<I>(c.each), hana::at_c<I>(other.each)), ...);
  }

  /// Pushes a `Live` row for each way to take one emission of every aggregator.
  template <class Live, class Keys, class Push>
  void complete([[maybe_unused]] contexts& c, Keys const& keys, Push& push) {
    text_.clear();
    (hana::at_c<I>(all_).complete(hana::at_c<I>(c.each), text_), ...);
    cross<Live, 0>(push, keys);
  }

  void finish() { (hana::at_c<I>(all_).finish(), ...); }

 private:
  template <class Live, std::size_t Next, class Push, class... Rows>
  [[gnu::always_inline]] void cross(Push& push, Rows const&... chosen) {
    if constexpr (Next == sizeof...(I)) {
      push(project(Live{}, chosen...));
    } else {
      for (auto const& results : hana::at_c<Next>(all_).completed()) {
        cross<Live, Next + 1>(push, chosen..., results);
      }
    }
  }

  hana::basic_tuple<running_aggregator<Aggregations>...> all_;
  arena text_;
};

template <class... Aggregations>
using aggregator_set =
    indexed_aggregators<std::index_sequence_for<Aggregations...>, Aggregations...>;

}  // namespace sluice::detail
