#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <fcntl.h>
#include <optional>
#include <poll.h>
#include <string>
#include <string_view>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

#include <sluice/support/error.hpp>
#include <sluice/support/interruptible_waits.hpp>
#include <sluice/support/write_signal_blocker.hpp>

namespace sluice::detail {

using file_status = struct ::stat;

/// Repeats a system call that a signal interrupted.
inline auto retry_on_interrupt(auto call) {
  auto result = call();
  while (result < 0 && errno == EINTR) result = call();
  return result;
}

/// The status of what `path` leads to, or nothing if there is no such thing.
inline std::optional<file_status> find_status(std::string const& path) {
  file_status status{};
  if (::stat(path.c_str(), &status) == 0) return status;
  if (errno != ENOENT && errno != ENOTDIR) fail_system("examine", path);
  return std::nullopt;
}

/// Gives each closed standard stream a descriptor that fails every read and write, and cannot be
/// opened again through /dev/stdin. Otherwise a sink would get that number.
[[gnu::noinline]] inline void reserve_standard_streams() {
  for (int const standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (::fcntl(standard, F_GETFD) < 0)
      static_cast<void>(::open("/proc/self", O_PATH | O_NOFOLLOW | O_CLOEXEC));
  }
}

/// An open file whose every call is checked. Errors carry `name`.
class file_descriptor {
 public:
  file_descriptor() = default;
  file_descriptor(int number, std::string name) : number_(number), name_(std::move(name)) {}
  file_descriptor(file_descriptor&& other) noexcept { *this = std::move(other); }
  file_descriptor& operator=(file_descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    std::swap(name_, other.name_);
    return *this;
  }
  ~file_descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  static file_descriptor open(std::string const& path, int flags) {
    int const number =
        retry_on_interrupt([&] { return ::open(path.c_str(), flags | O_CLOEXEC, 0666); });
    if (number < 0) fail_system("open", path);
    return {number, path};
  }

  /// A copy of a standard stream, so that closing it leaves the program's own open.
  static file_descriptor duplicate(int standard, std::string const& name) {
    if ((::fcntl(standard, F_GETFL) & O_PATH) != 0) fail<io_error>("{} is closed", name);
    int const number = ::fcntl(standard, F_DUPFD_CLOEXEC, 0);
    if (number < 0) fail_system("open", name);
    return {number, name};
  }

  [[nodiscard]] int number() const { return number_; }
  [[nodiscard]] std::string const& name() const { return name_; }

  [[nodiscard]] file_status status() const {
    file_status status{};
    if (::fstat(number_, &status) != 0) fail_system("examine", name_);
    return status;
  }

  std::size_t read(char* to, std::size_t max_count) const {
    // NOLINTNEXTLINE(*.BlockInCriticalSection): readers of one stream take turns.
    auto const count = retry_on_interrupt([&] { return ::read(number_, to, max_count); });
    if (count < 0) fail_system("read", name_);
    return static_cast<std::size_t>(count);
  }

  /// Reads exactly `count` bytes, wherever the file's own position is.
  void read_at(std::uint64_t offset, char* to, std::size_t count) const {
    for (std::size_t done = 0; done < count;) {
      auto const got = retry_on_interrupt([&] {
        return ::pread(number_, to + done, count - done, static_cast<::off_t>(offset + done));
      });
      if (got <= 0) fail_system("read", name_, got == 0 ? ENODATA : errno);
      done += static_cast<std::size_t>(got);
    }
  }

  /// Whether a pipe or a terminal gets ready for these `poll` events within `timeout_ms`.
  [[nodiscard]] bool poll(short events, int timeout_ms) const {
    ::pollfd request{number_, events, 0};
    return retry_on_interrupt([&] { return ::poll(&request, 1, timeout_ms); }) != 0;
  }

  void wait_for(short events) const {
    while (!poll(events, 50)) interruptible_waits::check();
  }

  void reserve(std::size_t bytes) const {
    write_signal_blocker const quiet;
    if (int const code = ::posix_fallocate(number_, 0, static_cast<::off_t>(bytes)))
      fail_system("write", name_, code);
  }

  void write(std::string_view bytes) const {
    if (bytes.empty()) return;
    write_signal_blocker const quiet;
    while (!bytes.empty()) {
      auto const count =
          retry_on_interrupt([&] { return ::write(number_, bytes.data(), bytes.size()); });
      if (count >= 0) {
        bytes.remove_prefix(static_cast<std::size_t>(count));
      } else if (errno == EAGAIN) {
        wait_for(POLLOUT);
      } else {
        fail_system("write", name_);
      }
    }
  }

  /// Appends all of another file, from its byte `from` on.
  void append(file_descriptor const& other, ::off_t from = 0) const {
    write_signal_blocker const quiet;
    auto const copy = [&] {
      auto const count = ::copy_file_range(other.number_, &from, number_, nullptr, 1 << 30, 0);
      bool const is_unsupported =
          count < 0 && (errno == EXDEV || errno == EOPNOTSUPP || errno == ENOSYS);
      return is_unsupported ? ::sendfile(number_, other.number_, &from, 1 << 30) : count;
    };
    for (auto count = retry_on_interrupt(copy); count != 0; count = retry_on_interrupt(copy)) {
      if (count < 0) fail_system("write", name_);
    }
  }

  /// EINVAL comes from file systems that have nothing to sync.
  void sync() const {
    if (::fsync(number_) != 0 && errno != EINVAL) fail_system("write", name_);
  }

  void close() {
    if (::close(std::exchange(number_, -1)) != 0) fail_system("write", name_);
  }

 private:
  int number_ = -1;
  std::string name_;
};

/// All of a small file, or nothing if it cannot be opened.
inline std::string read_small_file(std::string const& path) {
  file_descriptor const file(::open(path.c_str(), O_RDONLY | O_CLOEXEC), path);
  std::string text;
  for (std::size_t size = 0; file.number() >= 0;) {
    text.resize(size + 4096);
    std::size_t const count = file.read(&text[size], 4096);
    text.resize(size += count);
    if (count == 0) break;
  }
  return text;
}

}  // namespace sluice::detail
