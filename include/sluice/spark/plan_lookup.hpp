#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include <sluice/exchange/run_store.hpp>
#include <sluice/execution/pipeline.hpp>
#include <sluice/operator/join/hash_join_state.hpp>
#include <sluice/plan/physical_plan.hpp>

// What the coordinator and its tasks look up in the plan that each of them has constructed.
namespace sluice::detail {

/// The element of `scans` that is `pipeline`, or null.
template <class Scan>
Scan* find_scan(std::vector<Scan*> const& scans, physical_pipeline const& pipeline) {
  auto const match = std::find(scans.begin(), scans.end(), &pipeline);
  return match == scans.end() ? nullptr : *match;
}

/// The join whose table `pipeline` builds, or null.
inline hash_join_state* find_built_join(physical_plan& plan, physical_pipeline const& pipeline) {
  return pipeline.purpose == physical_pipeline::role::build_table ? plan.find_join(pipeline.source)
                                                                  : nullptr;
}

inline std::uint64_t get_exchange_id(physical_plan const& plan, run_store const& store) {
  std::uint64_t id = 0;
  while (plan.stores[id].get() != &store) ++id;
  return id;
}

}  // namespace sluice::detail
