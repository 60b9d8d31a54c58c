#pragma once

#include <cstddef>
#include <string>

#include <sluice/operation/window/first_rows.hpp>
#include <sluice/pipe/group_by.hpp>
#include <sluice/plan/rule.hpp>

namespace sluice::detail {

/// A `Grouping` that starts with `FirstRows`, and so needs only that many rows of each group.
template <class Grouping>
struct limited_group_stage : stage<limited_group_stage<Grouping>> {
  template <class In>
  static constexpr auto output(In in) {
    return Grouping::output(in);
  }

  [[nodiscard]] std::size_t get_max_group_rows() const {
    return hana::at_c<0>(grouping.operations).count;
  }

  [[nodiscard]] auto get_state() const { return grouping.get_state(); }
  [[nodiscard]] std::string name() const {
    return format_message("{}, of the top {} in each group", grouping.name(), get_max_group_rows());
  }

  Grouping grouping;
};

/// Drops the rows that `FirstRows` would as they come, so that memory is in proportion to the
/// result.
template <class In, class... Stages>
struct limit_group_rows : no_match {};

template <class In, class Keys, class Order, class... Specs, class... Later>
struct limit_group_rows<In, group_stage<Keys, Order, FirstRows, Specs...>, Later...> {
  static constexpr bool matches = true;
  static constexpr std::size_t width = 1;

  static limited_group_stage<group_stage<Keys, Order, FirstRows, Specs...>> rewrite(auto stages) {
    return {{}, stages.template get<0>()};
  }
};

}  // namespace sluice::detail
