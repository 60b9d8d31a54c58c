#pragma once

#include <algorithm>
#include <mutex>
#include <string_view>

#include <sluice/exchange/group_scan.hpp>
#include <sluice/exchange/key_sample.hpp>
#include <sluice/exchange/key_sampler.hpp>
#include <sluice/exchange/run_store.hpp>
#include <sluice/exchange/spilled_range.hpp>
#include <sluice/execution/executor.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

/// The ranges of keys that a scan's workers claim, chosen from samples of the runs.
class range_queue {
 public:
  range_queue(std::span<run_store* const> input_stores, bool slices_group, run_context const& run)
      : stores(input_stores),
        bounds(slices_group ? std::vector<key_sample>{} : choose_bounds(input_stores, run)),
        counter(slices_group && stores[0]->spilled_runs.empty()
                    ? stores[0]->statistics.row_count / run.get_morsel_rows()
                    : bounds.size() + 1),
        run_mutexes(count_spilled_runs(input_stores)) {}

  std::span<run_store* const> stores;
  std::vector<key_sample> bounds;
  morsel_counter counter;
  slice_carry carry;
  std::mutex mutex;
  /// One for each spilled run. A worker locks the next before it unlocks the last, so workers read
  /// different runs at once and none overtakes another.
  std::vector<std::mutex> run_mutexes;

 private:
  static std::size_t count_spilled_runs(std::span<run_store* const> input_stores) {
    std::size_t count = 0;
    for (run_store const* store : input_stores) count += store->spilled_runs.size();
    return count;
  }
  static std::vector<key_sample> choose_bounds(std::span<run_store* const> input_stores,
                                               run_context const& run) {
    std::vector<key_sample> samples;
    for (run_store* store : input_stores) store->take_samples(run, samples);
    std::sort(samples.begin(), samples.end());
    std::vector<key_sample> chosen;
    for (std::size_t i = samples_per_range; i < samples.size(); i += samples_per_range) {
      if (chosen.empty() || chosen.back() < samples[i]) chosen.push_back(std::move(samples[i]));
    }
    return chosen;
  }
};

SLUICE_INLINE std::size_t get_range_count(range_queue const& ranges) {
  return ranges.counter.get_count();
}

SLUICE_INLINE group_scan::group_scan(operator_node& node,
                                     std::initializer_list<run_store*> input_stores,
                                     role pipeline_role)
    : physical_pipeline(node, pipeline_role), stores(input_stores) {}

SLUICE_DEFAULTED group_scan::~group_scan() = default;

SLUICE_INLINE void group_scan::execute(run_context& run) {
  range_queue ranges(stores, slices_group, run);
  run.meter().begin(source.name, get_range_count(ranges), false);
  run_workers(*this, run, get_range_count(ranges),
              [&](worker_context& context) { return make_worker(ranges, context); });
}

SLUICE_INLINE void group_scan::release_inputs() {
  for (run_store* store : stores) store->clear();
}

struct range_reader::state {
  struct store_state {
    spilled_range spilled;
    padded_vector<slice> slices;
  };

  range_queue& ranges;
  worker_context& context;
  std::vector<store_state> stores;
  key_range range{};
};

SLUICE_INLINE range_reader::range_reader(range_queue& ranges, worker_context& context)
    : state_(new state{ranges, context, std::vector<state::store_state>(ranges.stores.size())}) {}

SLUICE_DEFAULTED range_reader::~range_reader() = default;

SLUICE_INLINE bool range_reader::claim(morsel_id& morsel) {
  range_queue& ranges = state_->ranges;
  run_context& run = state_->context.run;
  std::unique_lock lock(ranges.mutex);
  if (!ranges.counter.claim(morsel)) return false;
  state_->range = {ranges.bounds, ranges.bounds.empty() ? 0 : morsel.index};
  auto next_mutex = ranges.run_mutexes.begin();
  for (std::size_t i = 0; i < ranges.stores.size(); ++i)
    state_->stores[i].spilled.fetch(ranges.stores[i]->spilled_runs, state_->range,
                                    run.memory().get_guaranteed_bytes() / 2,
                                    [&] { lock = std::unique_lock(*next_mutex++); });
  return true;
}

SLUICE_INLINE range_reader::store_contents range_reader::open(std::size_t store_index) {
  key_range const& range = state_->range;
  auto& [spilled, slices] = state_->stores[store_index];
  slices.clear();
  for (auto const& run : state_->ranges.stores[store_index]->memory_runs) {
    auto const find_bound = [&](std::string_view bound) {
      return run_store::find_partition_point(
          run->entry_count, [&](std::size_t index) { return run->get_key(index) < bound; });
    };
    slices.push_back({run.get(), range.low ? find_bound(*range.low) : 0,
                      range.high ? find_bound(*range.high) : run->entry_count});
  }
  return {spilled.sort_entries(range), {slices.data(), slices.size()}};
}

SLUICE_INLINE group_slice range_reader::get_slice() const {
  return {state_->context, state_->ranges.counter.get_count(), state_->ranges.carry};
}

SLUICE_INLINE bool range_reader::is_input_empty() const {
  return std::all_of(state_->ranges.stores.begin(), state_->ranges.stores.end(),
                     [](run_store const* store) { return store->is_empty(); });
}

SLUICE_INLINE void range_reader::fail_in_group(erased_row keys) {
  fail_at(describe_group(keys).c_str());
}

SLUICE_INLINE void range_reader::fail_at(char const* origin) {
  worker_context& context = state_->context;
  context.error_slot.set_from_exception();
  context.error_slot.set_fatal();
  context.handle_row_error({origin});
}

SLUICE_INLINE std::string describe_group(erased_row keys) {
  return keys.empty() ? "in the group of all rows" : "in the group " + describe_fields(keys, true);
}

}  // namespace sluice::detail
