#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <fcntl.h>
#include <optional>
#include <string>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/hash.hpp>

namespace sluice::detail {

/// A local file as it was when it was listed. A job reads just those bytes, or fails.
class file_snapshot {
 public:
  /// A file that was written lately may be a live log. Its checksum tells an append from a rewrite.
  file_snapshot(std::string const& path, file_status const& status)
      : size_(S_ISREG(status.st_mode) ? status.st_size : 0),
        inode_(status.st_ino),
        modified_(status.st_mtim) {
    constexpr std::time_t max_idle_seconds = 600;
    if (size_ == 0 || std::time(nullptr) - status.st_mtim.tv_sec > max_idle_seconds) return;
    file_descriptor const file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK), path);
    if (file.number() >= 0) checksum_ = compute_checksum(file);
  }

  /// 0 for a stream, or a file that reports no size, which is read to its end unchecked.
  [[nodiscard]] std::uint64_t get_size() const { return static_cast<std::uint64_t>(size_); }

  /// Throws unless `file` still has the listed bytes. Lines may have been appended to them.
  void require_unchanged(file_descriptor const& file) const {
    if (size_ == 0) return;
    file_status status = file.status();
    if (status.st_ino != inode_) fail_changed(file, "it has been replaced since it was listed");
    if (status.st_size == size_) {
      if (status.st_mtim.tv_sec == modified_.tv_sec && status.st_mtim.tv_nsec == modified_.tv_nsec)
        return;
      // An append sets the time before the size.
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      status = file.status();
    }
    if (status.st_size < size_) fail_changed(file, "it shrank while it was being read");
    if (status.st_size == size_ || !checksum_ || compute_checksum(file) != checksum_)
      fail_changed(file, "it has been modified since it was listed");
    char last = 0;
    file.read_at(get_size() - 1, &last, 1);
    if (last != '\n')
      fail_changed(file, "its last line was still being written when it was listed");
  }

 private:
  [[noreturn]] static void fail_changed(file_descriptor const& file, char const* reason) {
    fail_with<io_error>({file.name()}, "cannot read {}: {}. Run the job again, or on a copy",
                        file.name(), reason);
  }

  /// Of the first and last listed bytes.
  [[nodiscard]] std::optional<std::uint64_t> compute_checksum(file_descriptor const& file) const {
    std::array<char, 4096> bytes{};
    ::off_t const count = std::min<::off_t>(size_, bytes.size());
    std::uint64_t checksum = 0;
    for (::off_t const offset : {::off_t{0}, size_ - count}) {
      if (::pread(file.number(), bytes.data(), static_cast<std::size_t>(count), offset) != count)
        return std::nullopt;
      checksum = hash_bytes({bytes.data(), static_cast<std::size_t>(count)}, checksum);
      if (count == size_) break;
    }
    return checksum;
  }

  ::off_t size_;
  ::ino_t inode_;
  ::timespec modified_;
  std::optional<std::uint64_t> checksum_;
};

}  // namespace sluice::detail
