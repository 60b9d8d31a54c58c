#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>
#include <string>

#include <sluice/execution/progress.hpp>

namespace sluice {

/// How a flow runs. None of these changes its result.
struct run_options {
  static constexpr unsigned max_threads = 4096;

  /// Worker threads. 0 is one for each processor that the process may use. A flow uses fewer if its
  /// memory would not do for so many.
  unsigned threads = 0;
  /// The bytes that the flow may hold before it spills. 0 is half of what the process may use.
  std::size_t memory = 0;
  /// The directory for spill files. By default it is `$TMPDIR` or else /tmp, or /var/tmp if /tmp is
  /// in memory.
  std::string temp{};
  /// A request to stop makes the flow throw `cancelled`, and leaves its sinks as they were.
  std::stop_token stop{};
  /// A longer record, line end included, fails the flow. At most 1 GiB.
  std::size_t record_limit = std::size_t{64} << 20;
  /// About how much input a worker takes at a time.
  std::size_t piece_bytes = std::size_t{1} << 20;
  /// Called about ten times a second and at the end of each pipeline, by one thread at a time.
  std::function<void(progress const&)> on_progress{};
};

}  // namespace sluice
