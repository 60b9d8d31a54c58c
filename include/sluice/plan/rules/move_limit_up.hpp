#pragma once

#include <cstddef>

#include <sluice/pipe/reshape.hpp>
#include <sluice/pipe/sequential.hpp>
#include <sluice/pipe/sort_by.hpp>
#include <sluice/plan/rule.hpp>

namespace sluice::detail {

/// Moves a `limit` next to its sort, past a `retain` or a `discard`.
template <class In, class... Stages>
struct move_limit_up : no_match {};

template <class In, class Order, class Names, bool Retains, class... Later>
  requires(!has<In, " morsel">)
struct move_limit_up<In, sort_stage<Order>, select_stage<Names, Retains>, limit_stage, Later...> {
  static constexpr bool matches = true;
  static constexpr std::size_t width = 3;

  static auto rewrite(auto stages) {
    return make_pipeline(stages.template get<0>(), stages.template get<2>(),
                         stages.template get<1>());
  }
};

}  // namespace sluice::detail
