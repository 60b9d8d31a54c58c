#pragma once

#include <cstddef>

#include <sluice/operator/scan_filter.hpp>
#include <sluice/pipe/source.hpp>
#include <sluice/plan/rule.hpp>
#include <sluice/plan/rules/conjuncts.hpp>

namespace sluice::detail {

/// Whether the scan that `Stage` is, or is part of, runs a consumer's `input_mode::selection`.
template <class Stage>
inline constexpr bool selects_rows = false;
template <class Tap, class Scheme>
  requires Scheme::selects_rows
inline constexpr bool selects_rows<source_stage<Tap, Scheme>> = true;
template <class Filter>
inline constexpr bool selects_rows<scan_filter_stage<Filter>> = true;

/// Gives a filter to the scan that it follows, which then converts other fields only for the rows
/// that pass.
template <class In, class... Stages>
struct move_filter_into_scan : no_match {};

template <class In, class Scan, class Filter, class... Later>
  requires(selects_rows<Scan> && movable_before<Filter, In, Scan>)
struct move_filter_into_scan<In, Scan, Filter, Later...> {
  static constexpr bool matches = true;
  static constexpr std::size_t offset = 1;
  static constexpr std::size_t width = 1;

  static scan_filter_stage<Filter> rewrite(auto stages) { return {{}, stages.template get<1>()}; }
};

}  // namespace sluice::detail
