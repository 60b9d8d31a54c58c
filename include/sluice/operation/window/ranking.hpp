#pragma once

#include <cstdint>

#include <sluice/operation/window/ordered_window.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice {
namespace detail {

template <literal Result, bool IsDense>
struct ranking : ordered_window {
  using arguments = fields<>;
  using results = schema<field<Result, std::int64_t>>;

  static void operate(auto group, auto emit) {
    auto leader = group.front();
    for (std::int64_t number = 1, rank = 1; auto row : group) {
      if (!row.ties_with(leader)) {
        leader = row;
        rank = IsDense ? rank + 1 : number;
      }
      emit(row, rank);
      ++number;
    }
  }
};

}  // namespace detail

/// 1, 2, 3 and so on, as `row_number`.
struct RowNumber : detail::ordered_window {
  using arguments = fields<>;
  using results = schema<field<"row_number", std::int64_t>>;

  static void operate(auto group, auto emit) {
    for (std::int64_t number = 0; auto row : group) emit(row, ++number);
  }
};

/// As `rank`: rows that tie in the sort order share one, and the next leaves a gap (1, 1, 3).
struct Rank : detail::ranking<"rank", false> {};

/// The same without gaps (1, 1, 2).
struct DenseRank : detail::ranking<"rank", true> {};

}  // namespace sluice
