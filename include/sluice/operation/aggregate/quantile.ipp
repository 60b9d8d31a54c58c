#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include <sluice/operation/aggregate/quantile.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/threads.hpp>

namespace sluice::detail {

/// The values that may still be at a rank, in parts that threads can work on at once.
class rank_candidates {
 public:
  using part = std::span<std::uint64_t>;

  rank_candidates(std::span<part> parts, unsigned max_threads)
      : parts_(parts), fronts_(parts.size() > 1 ? parts.size() : 0), max_threads_(max_threads) {}

  [[nodiscard]] std::size_t size() const {
    std::size_t count = 0;
    for (part const each : parts_) count += each.size();
    return count;
  }

  /// A value near `rank`, from a sample of the largest part.
  [[nodiscard]] std::uint64_t choose_pivot(std::size_t rank) const {
    part const values = *std::ranges::max_element(parts_, {}, &part::size);
    std::size_t const step = values.size() / 6;
    std::array samples{values[step], values[2 * step], values[3 * step], values[4 * step],
                       values[5 * step]};
    std::sort(samples.begin(), samples.end());
    return samples[std::clamp<std::size_t>(rank * 5 / size(), 1, 3)];
  }

  /// Moves the values that satisfy `predicate` to the front of each part, and returns their number.
  std::size_t partition(auto predicate) {
    constexpr std::size_t min_parallel_size = 1 << 16;
    if (parts_.size() == 1) return only_front_ = move_to_front(parts_[0], predicate);
    parallel_for(
        parts_.size(), size() < min_parallel_size ? 1 : max_threads_,
        [&](std::size_t index) { fronts_[index] = move_to_front(parts_[index], predicate); });
    return std::accumulate(fronts_.begin(), fronts_.end(), std::size_t{0});
  }

  /// Keeps the values that the last `partition` has moved to the front, or else the others.
  void narrow(bool keeps_fronts) {
    for (std::size_t index = 0; part& each : parts_) {
      std::size_t const front = parts_.size() == 1 ? only_front_ : fronts_[index++];
      each = keeps_fronts ? each.first(front) : each.subspan(front);
    }
  }

  /// The least of `limit` and all values.
  [[nodiscard]] std::uint64_t find_min(std::uint64_t limit) const {
    for (part const each : parts_) {
      for (std::uint64_t const value : each) limit = std::min(limit, value);
    }
    return limit;
  }

  /// All values, in their one part or else in `storage`.
  part gather(std::vector<std::uint64_t>& storage) const {
    if (parts_.size() == 1) return parts_[0];
    for (part const each : parts_) storage.insert(storage.end(), each.begin(), each.end());
    return storage;
  }

 private:
  static std::size_t move_to_front(part values, auto predicate) {
    std::size_t count = 0;
    for (std::uint64_t& value : values) {
      bool const moves = predicate(value);
      std::swap(value, values[count]);
      count += moves;
    }
    return count;
  }

  std::span<part> parts_;
  std::vector<std::size_t> fronts_;
  std::size_t only_front_ = 0;  ///< For one part, so that a small group allocates nothing.
  unsigned max_threads_;
};

SLUICE_INLINE std::pair<std::uint64_t, std::uint64_t> select_rank(
    std::span<std::span<std::uint64_t>> parts, std::size_t rank, unsigned max_threads) {
  rank_candidates candidates(parts, max_threads);
  std::uint64_t successor = UINT64_MAX;  // The least value above the candidates.
  // `std::nth_element` takes over for a few values, or if the pivots have been poor.
  for (int rounds = 0; candidates.size() > 24 * parts.size() && rounds < 64; ++rounds) {
    std::uint64_t const pivot = candidates.choose_pivot(rank);
    std::size_t const below =
        candidates.partition([pivot](std::uint64_t value) { return value < pivot; });
    candidates.narrow(rank < below);
    if (rank < below) {
      successor = pivot;
      continue;
    }
    rank -= below;
    if (below > candidates.size() / 5) continue;
    // The pivot may be a value that repeats.
    std::size_t const equal =
        candidates.partition([pivot](std::uint64_t value) { return value == pivot; });
    candidates.narrow(false);
    if (rank < equal) return {pivot, rank + 1 < equal ? pivot : candidates.find_min(successor)};
    rank -= equal;
  }
  std::vector<std::uint64_t> storage;
  auto const values = candidates.gather(storage);
  auto const selected = values.begin() + static_cast<std::ptrdiff_t>(rank);
  std::nth_element(values.begin(), selected, values.end());
  return {*selected,
          selected + 1 == values.end() ? successor : *std::min_element(selected + 1, values.end())};
}

}  // namespace sluice::detail
