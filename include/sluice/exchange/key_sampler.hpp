#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

namespace sluice::detail {

/// A range of keys is this many samples long, which evens out the chance in where they fall.
inline constexpr std::size_t samples_per_range = 4;

/// Samples the keys of sorted runs at even steps of their weight, which is bytes or rows.
template <class Sample>
class key_sampler {
 public:
  /// On reaching `max_samples`, it drops every other sample and doubles the step.
  explicit key_sampler(std::uint64_t step, std::size_t max_samples = SIZE_MAX)
      : step_(std::max<std::uint64_t>(step, 1)), max_samples_(max_samples), distance_(step_ - 1) {}

  [[nodiscard]] std::uint64_t get_step() const { return step_; }

  /// Passes over `weight`, and stores `make_sample(offset)` for each step that ends within it, or
  /// for the first `max_count` of them.
  void advance(std::uint64_t weight, auto make_sample, std::size_t max_count = SIZE_MAX) {
    std::uint64_t offset = distance_;
    for (; offset < weight && max_count > 0; offset += step_, --max_count) {
      samples_.push_back(make_sample(offset));
      if (samples_.size() == max_samples_) halve();
    }
    distance_ = offset >= weight ? offset - weight : step_ - 1 - (weight - 1 - offset) % step_;
  }

  /// Ends a run. Runs tend to be alike, so each is sampled at another phase: multiples of the
  /// golden ratio.
  std::vector<Sample> take_samples() {
    distance_ = ++run_count_ * (step_ * 618 / 1000) % step_;
    return std::exchange(samples_, {});
  }

 private:
  void halve() {
    for (std::size_t i = 0; 2 * i + 1 < samples_.size(); ++i)
      samples_[i] = std::move(samples_[2 * i + 1]);
    samples_.erase(samples_.begin() + std::ssize(samples_) / 2, samples_.end());
    step_ *= 2;
  }

  std::uint64_t step_;
  std::size_t max_samples_;
  std::uint64_t distance_;  ///< The weight before the next sample.
  std::uint64_t run_count_ = 0;
  std::vector<Sample> samples_;
};

}  // namespace sluice::detail
