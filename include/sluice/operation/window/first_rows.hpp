#pragma once

#include <algorithm>
#include <cstddef>
#include <tuple>

#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice {

/// `every<FirstRows>(3)`: the first rows of each group, in sort order and then input order.
struct FirstRows {
  using arguments = fields<>;
  using results = schema<>;
  explicit FirstRows(std::size_t rows) : count(rows) {}

  void operate(auto group, auto emit) const {
    std::for_each_n(group.begin(), std::min<std::size_t>(count, group.size()), emit);
  }

  [[nodiscard]] auto get_state() const { return std::tie(count); }

  std::size_t count;
};

}  // namespace sluice
