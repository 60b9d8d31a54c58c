#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/exchange/key_sampler.hpp>
#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/spark/messages.hpp>
#include <sluice/spark/packet.hpp>
#include <sluice/tap/tap.hpp>

// How the work of a pipeline is divided among tasks.
namespace sluice::detail {

/// How many even splits of about `split_bytes` a file of `size` has.
inline std::uint64_t count_splits(std::uint64_t size, std::uint64_t split_bytes) {
  return std::max<std::uint64_t>((size + split_bytes / 2) / split_bytes, 1);
}

/// Splits each input evenly into its count, and omits the last `omitted_count` splits of each.
inline std::vector<input_descriptor> split_evenly(std::vector<input> const& inputs,
                                                  std::vector<std::uint64_t> const& counts,
                                                  std::uint64_t omitted_count) {
  std::vector<input_descriptor> splits;
  for (std::size_t index = 0; input const& each : inputs) {
    std::uint64_t const count = counts[index++];
    std::uint64_t const size = each.size.value_or(0);
    for (std::uint64_t i = 0; i + omitted_count < count; ++i) {
      splits.push_back(input_descriptor::describe(
          each, count, {size / count * i, i + 1 == count ? size : size / count * (i + 1)}));
    }
  }
  return splits;
}

/// Assigns `splits` in order, with about `task_bytes` to a task, and packs each task's request.
/// There is always one.
inline std::vector<std::string> assign_splits(std::vector<input_descriptor> const& splits,
                                              std::uint64_t task_bytes) {
  constexpr std::uint64_t open_cost_bytes = 64 << 10;
  std::vector<std::string> tasks;
  task_request task;
  for (std::uint64_t assigned_bytes = 0; input_descriptor const& each : splits) {
    if (assigned_bytes != 0 && assigned_bytes + each.get_bytes() / 2 > task_bytes) {
      tasks.push_back(pack(task));
      task.input_offset += task.inputs.size();
      task.inputs.clear();
      assigned_bytes = 0;
    }
    task.inputs.push_back(each);
    assigned_bytes += each.get_bytes() + open_cost_bytes;
  }
  tasks.push_back(pack(task));
  return tasks;
}

/// The bytes for one task: enough tasks to fill whole waves of the slots, unless they would be
/// tiny.
inline std::uint64_t get_bytes_per_task(std::uint64_t total_bytes,
                                        cluster_settings const& settings) {
  std::uint64_t const wave_bytes = settings.slots * settings.task_bytes;
  std::uint64_t const task_count = (total_bytes / wave_bytes + 1) * settings.slots;
  return std::max(total_bytes / task_count + 1,
                  std::min<std::uint64_t>(settings.task_bytes, 1 << 20));
}

/// Counts what a task sends into an exchange, and keeps 128 to 256 of its keys.
class exchange_sampler {
 public:
  void add(spilled_entry entry) {
    constexpr std::size_t max_sample_bytes = 4096;
    result_.row_count += entry.header().row_count;
    result_.bytes += entry.header().get_entry_bytes();
    // Any bytes can be a bound, so a prefix only makes the ranges less even.
    sampler_.advance(entry.header().get_entry_bytes(), [&](std::uint64_t /*offset*/) {
      return std::string(entry.key().substr(0, max_sample_bytes));
    });
  }

  [[nodiscard]] bool is_empty() const { return result_.bytes == 0; }

  exchange_result take_result(std::uint64_t id) {
    result_.id = id;
    result_.samples = sampler_.take_samples();
    return std::move(result_);
  }

 private:
  exchange_result result_;
  key_sampler<std::string> sampler_{1, 256};
};

/// The keys at which tasks' ranges of `exchanges` meet. None is the smallest sample, so no range is
/// certain to be empty.
inline std::vector<std::string> choose_task_bounds(std::vector<exchange_result> const& results,
                                                   std::vector<std::uint64_t> const& exchanges,
                                                   cluster_settings const& settings) {
  std::map<std::string_view, std::uint64_t> weights;
  std::uint64_t total_bytes = 0;
  for (exchange_result const& each : results) {
    if (std::count(exchanges.begin(), exchanges.end(), each.id) == 0) continue;
    total_bytes += each.bytes;
    for (std::string const& key : each.samples) weights[key] += each.bytes / each.samples.size();
  }
  std::vector<std::string> bounds;
  std::uint64_t const task_bytes = get_bytes_per_task(total_bytes, settings);
  for (std::uint64_t assigned_bytes = 0; auto const& [key, weight] : weights) {
    if (assigned_bytes >= task_bytes) {
      bounds.emplace_back(key);
      assigned_bytes %= task_bytes;
    }
    assigned_bytes += weight;
  }
  return bounds;
}

}  // namespace sluice::detail
