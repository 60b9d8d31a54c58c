#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <mutex>
#include <system_error>
#include <vector>

#include <sluice/support/linkage.hpp>
#include <sluice/support/threads.hpp>

namespace sluice::detail {

SLUICE_INLINE std::jthread try_start_thread(std::function<void()> const& work) {
  try {
    return std::jthread(work);
  } catch (std::system_error const&) {
    return {};
  }
}

SLUICE_INLINE void parallel_for(std::size_t count, std::size_t max_threads,
                                function_ref<void(std::size_t)> work) {
  std::atomic<std::size_t> next_index = 0;
  std::mutex mutex;
  std::size_t failed_index = SIZE_MAX;
  std::exception_ptr failure;
  auto const work_on_indices = [&] {
    for (std::size_t index = next_index++; index < count; index = next_index++) {
      try {
        work(index);
      } catch (...) {
        next_index = count;
        std::scoped_lock const lock(mutex);
        if (index < failed_index) failure = std::current_exception();
        failed_index = std::min(index, failed_index);
      }
    }
  };
  std::vector<std::jthread> helpers;
  for (std::size_t i = 1; i < std::min(count, max_threads); ++i)
    helpers.push_back(try_start_thread(work_on_indices));
  work_on_indices();
  helpers.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sluice::detail
