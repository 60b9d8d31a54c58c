#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include <sluice/support/fmt.hpp>

namespace benchmarks {

/// One station's readings, in tenths of a degree.
struct readings {
  std::int64_t sum = 0;
  std::int64_t count = 0;
  std::int32_t least = INT32_MAX;
  std::int32_t most = INT32_MIN;

  void add(std::int32_t tenths) { merge({tenths, 1, tenths, tenths}); }

  void merge(readings const& other) {
    *this = {sum + other.sum, count + other.count, std::min(least, other.least),
             std::max(most, other.most)};
  }

  [[nodiscard]] std::string line(std::string_view name) const {
    return fmt::format("{}\t{:.1f}\t{}\t{:.1f}\n", name, least / 10.0,
                       static_cast<double>(sum) / static_cast<double>(10 * count), most / 10.0);
  }
};

}  // namespace benchmarks
