#pragma once

#include <cstddef>

#include <sluice/pipe/late_stage.hpp>
#include <sluice/plan/rule.hpp>

namespace sluice::detail {

/// Replaces a stage that depends on its input's schema, such as `join_fields<>`, with what it
/// stands for.
template <class In, class... Stages>
struct resolve_late_stage : no_match {};

template <class In, class Make, class... Later>
struct resolve_late_stage<In, late_stage<Make>, Later...> {
  static constexpr bool matches = true;
  static constexpr std::size_t width = 1;

  static auto rewrite(auto stages) { return stages.template get<0>().make(In{}); }
};

}  // namespace sluice::detail
