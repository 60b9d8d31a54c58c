#pragma once

#include <algorithm>

#include <sluice/execution/progress.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void progress_meter::begin(std::string_view source_name, std::uint64_t total,
                                         bool is_in_bytes) {
  source_name_ = source_name;
  total_ = total;
  is_in_bytes_ = is_in_bytes;
  done_ = 0;
  start_ = notified_at_ = clock::now();
}

SLUICE_INLINE void progress_meter::add(std::uint64_t amount) {
  done_ += amount;
  if (!listener_) return;
  std::unique_lock const lock(mutex_, std::try_to_lock);
  if (!lock || clock::now() - notified_at_ < std::chrono::milliseconds(100)) return;
  notify(total_ == 0 ? std::nullopt
                     : std::optional(std::min(
                           1.0, static_cast<double>(done_) / static_cast<double>(total_))));
}

}  // namespace sluice::detail
