#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <sluice/exchange/key_sample.hpp>
#include <sluice/exchange/key_sampler.hpp>
#include <sluice/exchange/memory_run.hpp>
#include <sluice/exchange/sorted_run_writer.hpp>
#include <sluice/exchange/spilled_run.hpp>
#include <sluice/execution/memory_budget.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/support/function_ref.hpp>

// The exchange in every grouping and join. A sink turns rows into sorted runs, and a later
// pipeline's source merges a range of keys from all runs at once. They share nothing but the store.
namespace sluice::detail {

class run_store {
 public:
  using writer_factory = std::function<std::unique_ptr<sorted_run_writer>(worker_context&)>;

  /// `operator_usage` is that of the operator which owns it.
  explicit run_store(resource_usage& operator_usage) : usage(operator_usage) {}

  /// Sends every run to writers from `factory`. By default, runs that do not fit are spilled.
  void redirect_runs(writer_factory factory) { writer_factory_ = std::move(factory); }
  [[nodiscard]] writer_factory const& get_writer_factory() const { return writer_factory_; }

  // Any thread may call these three. A worker's spilled runs all precede its run in memory.
  void add_run(std::unique_ptr<memory_run> run) {
    std::scoped_lock const lock(mutex_);
    if (run->entry_count != 0) memory_runs.push_back(std::move(run));
  }
  void add_run(spilled_run run) {
    std::scoped_lock const lock(mutex_);
    spilled_runs.push_back(std::move(run));
  }
  void add_statistics(run_statistics const& added) {
    std::scoped_lock const lock(mutex_);
    statistics.row_count += added.row_count;
    statistics.key_count += added.key_count;
    statistics.text_bytes += added.text_bytes;
  }

  /// The state that its sink's workers share. The first to ask makes it.
  void* get_shared_state(function_ref<std::shared_ptr<void>()> make) {
    std::scoped_lock const lock(mutex_);
    if (!shared_state_) shared_state_ = make();
    return shared_state_.get();
  }

  [[nodiscard]] bool is_empty() const { return memory_runs.empty() && spilled_runs.empty(); }

  /// Appends keys that fall at even steps of the work to consume the runs.
  void take_samples(run_context const& run, std::vector<key_sample>& samples) {
    auto const append = [&](std::vector<key_sample> taken) {
      for (key_sample& each : taken) samples.push_back(std::move(each));
    };
    for (spilled_run& each : spilled_runs) append(each.take_samples());

    std::size_t weight = 0;
    std::size_t row_count = 0;
    for (auto const& each : memory_runs) {
      weight += each->weight;
      row_count += each->row_count;
    }
    std::size_t const morsel_rows =
        std::max<std::size_t>(run.get_morsel_rows() / rows_per_record, 1);
    if (row_count <= morsel_rows) return;
    // Few keys may still stand for much work, where contexts are large.
    std::size_t const range_count =
        std::min<std::size_t>(row_count / morsel_rows, 4 * std::size_t{run.options().threads});
    key_sampler<key_sample> sampler(std::min(weight / range_count, morsel_rows) /
                                    samples_per_range);
    for (auto const& each : memory_runs) {
      sampler.advance(each->weight, [&](std::size_t offset) {
        return key_sample(each->get_key(find_partition_point(each->entry_count,
                                                             [&](std::size_t index) {
                                                               return each->get_weight_before(
                                                                          index) <= offset;
                                                             }) -
                                        1));
      });
      append(sampler.take_samples());
    }
  }

  /// The first index below `count` that fails `predicate`, which holds for a prefix of them.
  static std::size_t find_partition_point(std::size_t count,
                                          function_ref<bool(std::size_t)> predicate) {
    std::size_t low = 0;
    while (low < count) {
      std::size_t const middle = low + (count - low) / 2;
      if (predicate(middle)) {
        low = middle + 1;
      } else {
        count = middle;
      }
    }
    return low;
  }

  void clear() {
    memory_runs.clear();
    spilled_runs.clear();
    retained.release();
    shared_state_.reset();
  }

  std::vector<std::unique_ptr<memory_run>> memory_runs;
  std::vector<spilled_run> spilled_runs;
  run_statistics statistics;
  resource_usage& usage;
  retained_memory retained{usage};
  /// Its runs may retain the `retention_divisor`-th part of what the budget allows.
  std::size_t retention_divisor = 1;
  /// About how many rows each of its records stands for.
  std::size_t rows_per_record = 1;

 private:
  std::mutex mutex_;
  writer_factory writer_factory_;
  std::shared_ptr<void> shared_state_;
};

}  // namespace sluice::detail
