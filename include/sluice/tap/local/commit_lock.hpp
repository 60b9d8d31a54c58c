#pragma once

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <fcntl.h>
#include <optional>
#include <string>
#include <sys/file.h>
#include <sys/stat.h>
#include <thread>
#include <unistd.h>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/hash.hpp>
#include <sluice/support/interruptible_waits.hpp>
#include <sluice/support/system_limits.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/local/file_system.hpp>
#include <sluice/tap/local/staged_file.hpp>
#include <sluice/tap/path.hpp>

namespace sluice::detail {

/// The same for all processes that see one another's `flock` in `directory`. On NFS or FUSE, those
/// are the ones that use the same mount on the same machine.
inline std::string get_lock_domain(std::string const& directory) {
  if (is_local_file_system(directory)) return "local";
  return format_message("{}", hash_bytes(read_small_file("/proc/sys/kernel/random/boot_id"),
                                         find_status(directory).value_or(file_status{}).st_dev));
}

/// `find_status`, past the attributes that an NFS or FUSE client has cached.
inline std::optional<file_status> fetch_status(std::string const& path) {
  struct ::statx current{};
  if (::statx(AT_FDCWD, path.c_str(), AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, &current) == 0 &&
      current.stx_nlink == 0)
    fail<io_error>("cannot write {}: another client has just replaced it. Run the job again", path);
  return find_status(path);
}

/// Keeps other jobs from committing to one sink, on any client of its file system.
///
/// The lock is a hidden file beside the sink, which is created exclusively. Its holder also has a
/// `flock` on it, so a job in the same lock domain can tell that the holder has died, and remove
/// it. A file of another domain is never removed, nor one on a file system without `flock`.
class commit_lock {
 public:
  /// If `sink` ends in a slash, the lock is inside that directory.
  explicit commit_lock(std::string const& sink)
      : sink_(sink),
        path_(format_message("{}{}lock-{}", get_parent_directory(sink), staging_prefix,
                             hash_bytes(get_file_name(sink), 0))),
        domain_(get_lock_domain(get_parent_directory(sink))) {
    for (std::chrono::milliseconds delay(1); !try_lock(); delay = std::min(2 * delay, max_delay)) {
      inspect_holder();
      interruptible_waits::check();
      std::this_thread::sleep_for(delay);
    }
  }
  commit_lock(commit_lock const&) = delete;
  commit_lock& operator=(commit_lock const&) = delete;
  ~commit_lock() { ::unlink(path_.c_str()); }

 private:
  using clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds max_delay{32};
  static constexpr std::chrono::seconds creation_timeout{5};
  static constexpr std::chrono::seconds foreign_timeout{60};

  bool try_lock() {
    int const number = ::open(path_.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    if (number < 0 && errno == EEXIST) return false;
    if (number < 0) fail_system("lock", sink_);
    file_ = file_descriptor(number, sink_);
    ::fchmod(number, 0666);
    bool const has_flock = retry_on_interrupt([&] { return ::flock(number, LOCK_EX); }) == 0;
    try {
      file_.write(make_staging_name(has_flock ? domain_ + " " : "none "));
      if (domain_ != "local") file_.sync();
    } catch (io_error const&) {
      ::unlink(path_.c_str());
      throw;
    }
    return is_current(file_);
  }

  /// Removes the file if its holder is known to be dead, and throws if a foreign one keeps it.
  void inspect_holder() {
    file_descriptor const file(::open(path_.c_str(), O_RDWR | O_NOFOLLOW | O_CLOEXEC), path_);
    bool const is_unlocked = file.number() >= 0 && ::flock(file.number(), LOCK_EX | LOCK_NB) == 0;
    std::string holder(128, '\0');
    holder.resize(static_cast<std::size_t>(
        std::max<::ssize_t>(::pread(file.number(), holder.data(), holder.size(), 0), 0)));
    if (holder != last_holder_) last_change_ = clock::now();
    last_holder_ = holder;
    bool const is_same_domain = holder.starts_with(domain_ + " ");
    // An empty file is being created, or its creator died before it could write.
    bool const is_abandoned =
        is_same_domain || (holder.empty() && clock::now() - last_change_ > creation_timeout);
    if (is_unlocked && is_abandoned && is_current(file)) {
      if (::unlink(path_.c_str()) != 0 && errno != ENOENT)
        fail_system("remove the stale lock", path_);
    } else if (!is_same_domain && clock::now() - last_change_ > foreign_timeout) {
      fail<io_error>(
          "cannot lock {}: a job on another client has held it for {} s. If none is running, "
          "remove {}",
          sink_, foreign_timeout.count(), path_);
    }
  }

  /// Whether the lock's path still leads to `file`.
  [[nodiscard]] bool is_current(file_descriptor const& file) const {
    auto const status = find_status(path_);
    return status && status->st_ino == file.status().st_ino;
  }

  std::string sink_;
  std::string path_;
  std::string domain_;
  file_descriptor file_;
  std::string last_holder_;
  clock::time_point last_change_ = clock::now();
};

}  // namespace sluice::detail
