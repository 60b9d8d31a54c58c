#pragma once

#include <algorithm>
#include <any>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <sluice/exchange/records.hpp>
#include <sluice/execution/morsel_turns.hpp>

// One group as several morsels, for an operation that can carry its state from each to the next.
namespace sluice::detail {

/// What the workers on the slices of one group share.
struct slice_carry {
  morsel_turns turns;
  std::any state;
};

/// A worker's current slice.
struct group_slice {
  /// Adds `summary`, of this slice's rows, to the carry. Returns the sum for all earlier slices.
  template <class Summary>
  Summary exchange(Summary const& summary) const {
    if (!carry.turns.wait_for_turn(context.morsel, context.run.termination()))
      throw pipeline_stopped{};
    Summary& total = carry.state.has_value() ? std::any_cast<Summary&>(carry.state)
                                             : carry.state.emplace<Summary>();
    Summary const earlier = total;
    total.merge(summary);
    carry.turns.end_turn(context.morsel);
    return earlier;
  }

  worker_context& context;
  std::size_t count;  ///< Of slices. Only a group in memory has several.
  slice_carry& carry;
};

/// Narrows the segments of a group to the records of one slice, in the order of `Merger`.
template <class Record, class Merger>
class segment_slicer {
  using segment = record_segment<Record>;

 public:
  /// The result lasts until the next call.
  std::span<segment* const> narrow(std::span<segment* const> whole, group_slice const& slice) {
    if (slice.count == 1) return whole;
    // The bounds are evenly spaced in the largest segment.
    auto const largest =
        (*std::max_element(whole.begin(), whole.end(), [](segment const* a, segment const* b) {
          return a->size < b->size;
        }))->get_records();
    auto const find_bound = [&](std::span<Record> records, std::size_t index) {
      if (index == 0 || index == slice.count) return index == 0 ? records.begin() : records.end();
      return std::lower_bound(records.begin(), records.end(),
                              largest[largest.size() * index / slice.count], Merger::precedes);
    };
    segments_.resize(whole.size());
    pointers_.resize(whole.size());
    for (std::size_t i = 0; i < whole.size(); ++i) {
      std::size_t const index = slice.context.morsel.index;
      std::span const records(find_bound(whole[i]->get_records(), index),
                              find_bound(whole[i]->get_records(), index + 1));
      segments_[i] = {records.data(), static_cast<std::uint32_t>(records.size()), false};
      pointers_[i] = &segments_[i];
    }
    return pointers_;
  }

 private:
  std::vector<segment> segments_;
  std::vector<segment*> pointers_;
};

}  // namespace sluice::detail
