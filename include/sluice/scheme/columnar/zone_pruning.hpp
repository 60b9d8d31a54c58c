#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <sluice/scheme/columnar/batch_loader.hpp>
#include <sluice/scheme/columnar/columnar_file.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/function_ref.hpp>

namespace sluice::detail {

/// Finds the rows of a row group that its statistics do not rule out.
struct zone_pruner {
  /// The rows whose zones pass `may_match`, in order. The last range may end past the row group.
  [[nodiscard, gnu::noinline]] std::vector<row_range> find_candidate_rows() const {
    if (match_zones(zone_extent::row_group).empty()) return {};
    return match_zones(zone_extent::page);
  }

  columnar_morsel const& morsel;
  std::span<column_reader const> columns;
  std::span<bool const> is_tested;  ///< For each of `columns`.
  function_ref<bool(std::span<column_zone const* const>)> may_match;

 private:
  /// Columns end their zones at different rows, so it tests each interval between two ends.
  [[nodiscard]] std::vector<row_range> match_zones(zone_extent extent) const {
    arena text;
    std::vector<std::vector<column_zone>> zones(columns.size());
    std::vector<column_zone const*> current(columns.size());
    for (std::size_t index = 0; index < columns.size(); ++index) {
      if (!is_tested[index]) continue;
      zones[index] =
          morsel.file->read_zones(morsel.group, columns[index].field_index, extent, text);
      zones[index].back().end_row = UINT64_MAX;
      current[index] = zones[index].data();
    }
    std::vector<row_range> matches;
    for (row_range rows; rows.end != UINT64_MAX;) {
      rows = {rows.end, UINT64_MAX};
      for (column_zone const*& zone : current) {
        if (zone == nullptr) continue;
        while (zone->end_row <= rows.begin) ++zone;
        rows.end = std::min(rows.end, zone->end_row);
      }
      if (may_match(current)) matches.push_back(rows);
    }
    return matches;
  }
};

}  // namespace sluice::detail
