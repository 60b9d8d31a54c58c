#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <sluice/exchange/key_sample.hpp>
#include <sluice/exchange/radix_sort.hpp>
#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/exchange/spilled_run.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/support/padded_vector.hpp>
#include <sluice/support/text_buffer.hpp>

namespace sluice::detail {

/// The keys from `low` up to `high`. A missing bound is open.
struct key_range {
  key_range() = default;
  /// The keys between two neighbours of `all_bounds`.
  key_range(std::span<key_sample const> all_bounds, std::size_t range_index)
      : bounds(all_bounds), index(range_index) {
    if (index > 0) low = bounds[index - 1].load_key();
    if (index < bounds.size()) high = bounds[index].load_key();
  }

  std::span<key_sample const> bounds;
  std::size_t index = 0;
  std::optional<std::string> low;
  std::optional<std::string> high;

  /// How many bytes all of its keys start with.
  [[nodiscard]] std::size_t shared_bytes() const {
    if (!low || !high) return 0;
    return static_cast<std::size_t>(
        std::mismatch(low->begin(), low->end(), high->begin(), high->end()).first - low->begin());
  }
};

/// One range's entries from all the spilled runs. They fit the cache, so sorting them again takes
/// the same time for any number of runs, where a merge would take ever longer.
class spilled_range {
 public:
  /// Ranges must read each run one at a time, in order, which `lock_next_run` must ensure. The
  /// runs' buffers share `memory`.
  [[gnu::noinline]] void fetch(std::span<spilled_run> runs, key_range const& range,
                               std::size_t memory, function_ref<void()> lock_next_run) {
    std::size_t const stride =
        std::clamp<std::size_t>(memory / std::max<std::size_t>(runs.size(), 1), 1024, 128 << 10);
    bytes_.clear();
    for (spilled_run& each : runs) {
      lock_next_run();
      each.read_range(range.bounds, range.index, range.high, stride, bytes_);
    }
  }

  /// By key, and then by run. They last until the next `fetch`.
  [[gnu::noinline]] std::span<spilled_entry const> sort_entries(key_range const& range) {
    starts_.clear();
    sorted_.clear();
    std::string_view const bytes = bytes_.view();
    for (spilled_entry at(bytes.data()); at.start() < bytes.data() + bytes.size(); at = at.next())
      starts_.push_back(at);
    auto const key_of = [this, shared = range.shared_bytes()](std::size_t i) {
      return starts_[i].key().substr(shared);
    };
    for (auto const& each : sorter_.sort(starts_.size(), key_of, [](std::size_t /*cached*/) {}))
      sorted_.push_back(starts_[each.index]);
    return {sorted_.data(), sorted_.size()};
  }

 private:
  text_buffer bytes_;
  padded_vector<spilled_entry> starts_;
  padded_vector<spilled_entry> sorted_;
  key_sorter sorter_;
};

}  // namespace sluice::detail
