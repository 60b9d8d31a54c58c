#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

namespace sluice::detail {

/// The memory and the spill space that one operator has used, for the report. Any thread may update
/// it.
struct resource_usage {
  void add_memory(std::size_t bytes) { raise_peak_memory(memory += bytes); }
  void remove_memory(std::size_t bytes) { memory -= bytes; }

  void raise_peak_memory(std::uint64_t bytes) {
    for (std::uint64_t peak = peak_memory;
         peak < bytes && !peak_memory.compare_exchange_weak(peak, bytes);) {
    }
  }

  std::atomic<std::uint64_t> memory = 0;
  std::atomic<std::uint64_t> peak_memory = 0;
  std::atomic<std::uint64_t> bytes_spilled = 0;
};

}  // namespace sluice::detail
