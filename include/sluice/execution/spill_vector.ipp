#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <stop_token>
#include <sys/mman.h>
#include <thread>

#include <sluice/execution/spill_vector.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/spill_file.hpp>

namespace sluice::detail {

struct spilled_block::mapping {
  explicit mapping(std::string const& directory) : file(directory) {}

  /// Returns the pages to the system every millisecond, until `stop` is requested.
  void trim(std::stop_token const& stop) {
    std::condition_variable_any never_notified;
    std::unique_lock lock(mutex);
    while (!stop.stop_requested()) {
      ::madvise(address, size, MADV_DONTNEED);
      never_notified.wait_for(lock, stop, std::chrono::milliseconds(1), [] { return false; });
    }
  }

  spill_file file;
  std::mutex mutex;
  void* address = nullptr;
  std::size_t size = 0;
  std::jthread trimmer;
};

SLUICE_INLINE spilled_block::spilled_block(std::string const& directory, std::size_t bytes)
    : mapping_(std::make_unique<mapping>(directory)) {
  grow(bytes);
  mapping_->trimmer = std::jthread([this](std::stop_token const& stop) { mapping_->trim(stop); });
}

SLUICE_INLINE spilled_block::~spilled_block() {
  mapping_->trimmer = {};
  ::munmap(mapping_->address, mapping_->size);
}

SLUICE_INLINE char* spilled_block::data() const { return static_cast<char*>(mapping_->address); }

SLUICE_INLINE void spilled_block::grow(std::size_t bytes) {
  file_descriptor const& file = mapping_->file.file();
  file.reserve(bytes += padding);
  std::scoped_lock const lock(mapping_->mutex);
  void* const grown =
      mapping_->address == nullptr
          ? ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.number(), 0)
          : ::mremap(mapping_->address, mapping_->size, bytes, MREMAP_MAYMOVE);
  if (grown == MAP_FAILED) fail_system("map", file.name());
  mapping_->address = grown;
  mapping_->size = bytes;
  ::madvise(grown, bytes, MADV_RANDOM);  // Reading ahead would map megabytes at each touch.
}

}  // namespace sluice::detail
