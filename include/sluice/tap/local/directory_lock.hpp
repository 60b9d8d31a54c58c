#pragma once

#include <cstdint>
#include <fcntl.h>
#include <string>
#include <sys/file.h>

#include <sluice/support/file_descriptor.hpp>

namespace sluice::detail {

/// An exclusive `flock` on a directory, which the system releases however the process ends. It is
/// seen only within one lock domain (see `get_lock_domain`).
class directory_lock {
 public:
  enum wait_mode : std::uint8_t { wait = LOCK_EX, no_wait = LOCK_EX | LOCK_NB };

  directory_lock() = default;
  explicit directory_lock(std::string const& directory, wait_mode mode = wait)
      : directory_(::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), directory) {
    is_held_ = directory_.number() >= 0 &&
               retry_on_interrupt([&] { return ::flock(directory_.number(), mode); }) == 0;
  }

  /// False if another has it, the directory cannot be read, or its file system has no such locks.
  [[nodiscard]] bool is_held() const { return is_held_; }

 private:
  file_descriptor directory_;
  bool is_held_ = false;
};

}  // namespace sluice::detail
