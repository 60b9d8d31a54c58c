#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <parquet/metadata.h>
#include <parquet/page_index.h>
#include <parquet/statistics.h>
#include <vector>

#include <sluice/scheme/columnar/columnar_file.hpp>
#include <sluice/scheme/parquet/value_converter.hpp>
#include <sluice/support/arena.hpp>

namespace sluice::detail {

/// Turns the statistics and the page index of one column chunk into zones. Whatever is absent, in
/// an unknown sort order or not exactly convertible to the field's type is left unstated.
class zone_reader {
 public:
  zone_reader(pq::RowGroupMetaData const& group, bound_leaf const& leaf, arena& text)
      : chunk_(group.ColumnChunk(leaf.index)),
        statistics_(chunk_->statistics()),
        row_count_(group.num_rows()),
        leaf_(leaf),
        text_(text) {}

  [[nodiscard]] column_zone read_chunk_zone() const {
    bool const has_null_count = statistics_ && statistics_->HasNullCount();
    column_zone zone = make_zone(row_count_, has_null_count ? statistics_->null_count() : unknown);
    if (statistics_ && statistics_->HasMinMax()) set_bounds(*statistics_, zone);
    return zone;
  }

  [[nodiscard]] std::vector<column_zone> read_page_zones(pq::PageIndexReader& indexes,
                                                         int group) const {
    // Arrow gives no statistics where it knows that the file's writer computed them incorrectly.
    if (!statistics_ || !chunk_->GetColumnIndexLocation() || !chunk_->GetOffsetIndexLocation())
      return {read_chunk_zone()};
    indexes.WillNeed({group}, {leaf_.index}, {.column_index = true, .offset_index = true});
    auto const reader = indexes.RowGroup(group);
    auto const bounds = reader ? reader->GetColumnIndex(leaf_.index) : nullptr;
    auto const offsets = reader ? reader->GetOffsetIndex(leaf_.index) : nullptr;
    if (!bounds || !offsets || !is_consistent(*bounds, offsets->page_locations()))
      return {read_chunk_zone()};

    auto const& pages = offsets->page_locations();
    std::vector<column_zone> zones;
    for (std::size_t page = 0; page < pages.size(); ++page) {
      std::int64_t const end =
          page + 1 < pages.size() ? pages[page + 1].first_row_index : row_count_;
      column_zone& zone = zones.emplace_back(
          make_zone(end - pages[page].first_row_index,
                    bounds->has_null_counts() ? bounds->null_counts()[page] : unknown));
      zone.end_row = static_cast<std::uint64_t>(end);
      if (bounds->null_pages()[page]) continue;
      pq::EncodedStatistics encoded;
      encoded.set_min(bounds->encoded_min_values()[page]);
      encoded.set_max(bounds->encoded_max_values()[page]);
      set_bounds(*pq::Statistics::Make(leaf_.descriptor, &encoded, 1), zone);
    }
    return zones;
  }

 private:
  static constexpr std::int64_t unknown = -1;

  /// Arrow has checked that the vectors of `bounds` have one size.
  [[nodiscard]] bool is_consistent(pq::ColumnIndex const& bounds,
                                   std::vector<pq::PageLocation> const& pages) const {
    return !pages.empty() && bounds.null_pages().size() == pages.size() &&
           pages.front().first_row_index == 0 && pages.back().first_row_index <= row_count_ &&
           std::ranges::is_sorted(pages, {}, &pq::PageLocation::first_row_index);
  }

  [[nodiscard]] column_zone make_zone(std::int64_t row_count, std::int64_t null_count) const {
    if (leaf_.descriptor->max_definition_level() == 0) return {.may_have_nulls = false};
    return {.may_have_nulls = null_count != 0 || !has_exact_null_counts(*leaf_.descriptor),
            .may_have_values = null_count != row_count};
  }

  void set_bounds(pq::Statistics const& statistics, column_zone& zone) const {
    if (!leaf_.descriptor->can_use_min_max() || !can_read(leaf_.field, leaf_.type)) return;
    visit_physical(statistics.physical_type(), [&]<class Physical>(Physical /*tag*/) {
      auto const& typed = static_cast<pq::TypedStatistics<Physical> const&>(statistics);
      value_converter<typename Physical::c_type> const converter(leaf_, text_, true);
      column_batch states;
      states.reset(1);
      converter.convert({&typed.min(), 1}, zone.min.data(), states);
      converter.convert({&typed.max(), 1}, zone.max.data(), states);
      zone.has_bounds = states.is_all_valid();
    });
  }

  std::unique_ptr<pq::ColumnChunkMetaData> chunk_;
  std::shared_ptr<pq::Statistics> statistics_;
  std::int64_t row_count_;
  bound_leaf const& leaf_;
  arena& text_;
};

}  // namespace sluice::detail
