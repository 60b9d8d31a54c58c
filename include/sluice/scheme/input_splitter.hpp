#pragma once

#include <array>
#include <cstdint>
#include <functional>

#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Where records start in one split of a file, for both states that the split may start in.
struct boundary_scan {
  struct outcome {
    std::uint64_t last_start = 0;  ///< Of a record, or 0 if none was seen.
    std::uint64_t lines_before_it = 0;
    std::uint64_t ends_inside = 0;  ///< A flag.

    void members(auto& visit) { visit(last_start, lines_before_it, ends_inside); }
  };

  /// If the split starts with a record, and if it starts inside one.
  std::array<outcome, 2> from{{{}, {0, 0, 1}}};
  std::uint64_t lines = 0;

  void members(auto& visit) { visit(from[0], from[1], lines); }
};

/// How a scan's inputs can be shared among tasks.
struct input_splitter {
  /// Without it, each input goes whole to one task.
  std::function<bool(input const&)> can_split{};
  /// Without it, a reader finds its own way from any offset.
  std::function<boundary_scan(input const&)> scan_boundaries{};
};

}  // namespace sluice::detail
