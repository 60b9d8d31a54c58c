#pragma once

#include <cstddef>

#include <sluice/operator/top_n.hpp>
#include <sluice/pipe/reshape.hpp>
#include <sluice/pipe/sequential.hpp>
#include <sluice/plan/rule.hpp>

namespace sluice::detail {

/// Selects the rows that a `limit` will keep before they are sorted, so that memory is in
/// proportion to the result.
template <class In, class... Stages>
struct select_top_n : no_match {};

template <class In, class Order, class... Later>
  requires(!has<In, " morsel">)
struct select_top_n<In, sort_stage<Order>, limit_stage, Later...> {
  static constexpr bool matches = true;
  static constexpr std::size_t width = 1;

  static auto rewrite(auto stages) {
    return make_pipeline(top_n_stage<Order>{{}, stages.template get<1>().count},
                         sort_stage<decltype(order_ties(Order{}))>{},
                         select_stage<position_fields::field_names, false>{});
  }
};

}  // namespace sluice::detail
