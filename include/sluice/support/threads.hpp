#pragma once

#include <cstddef>
#include <functional>
#include <thread>

#include <sluice/support/function_ref.hpp>

namespace sluice::detail {

/// Runs `work`, which must not throw. If the system has no thread, the result is not joinable.
std::jthread try_start_thread(std::function<void()> const& work);

/// Calls `work` with each index below `count`, on up to `max_threads` threads. It stops at an
/// exception, and rethrows that of the lowest index.
void parallel_for(std::size_t count, std::size_t max_threads, function_ref<void(std::size_t)> work);

}  // namespace sluice::detail
