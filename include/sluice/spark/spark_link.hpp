#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <fcntl.h>
#include <mutex>
#include <poll.h>
#include <string>
#include <string_view>
#include <thread>

#include <sluice/spark/packet.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/threads.hpp>

namespace sluice::detail {

/// The pipes to the Java driver (spark/), on the descriptors 3 and 4. A frame is its kind and its
/// size, as 64 bits each, and then its bytes.
class spark_link {
 public:
  static constexpr std::uint64_t protocol = 3;

  /// The same as in Frame.java.
  enum class kind : std::uint8_t { hello, stage, results, failure, request, block, result, end };

  struct frame {
    kind type;
    std::string_view bytes;  ///< Until the next frame is received.
  };

  /// Null unless the driver started this process. It takes the variable out of the environment, so
  /// that programs which the job starts run locally.
  static spark_link* find() {
    static spark_link* const link = []() -> spark_link* {
      char const* const role = std::getenv("SLUICE_SPARK_ROLE");
      if (role == nullptr) return nullptr;
      static spark_link opened(std::string_view(role) == "task");
      ::unsetenv("SLUICE_SPARK_ROLE");
      return &opened;
    }();
    return link;
  }

  [[nodiscard]] bool is_task() const { return is_task_; }

  /// Any thread may call it.
  void send(kind type, std::string_view bytes, std::string_view more = {}) {
    std::scoped_lock const lock(mutex_);
    out_.write(pack(static_cast<std::uint64_t>(type), bytes.size() + more.size()).append(bytes));
    out_.write(more);
  }

  frame receive() {
    std::string_view const head = read(16);
    auto const type = static_cast<kind>(load(head.data()));
    return {type, read(load(head.data() + 8))};
  }

 private:
  explicit spark_link(bool is_task) : is_task_(is_task) {
    for (int const number : {3, 4}) {
      ::fcntl(number, F_SETFD, FD_CLOEXEC);
      ::fcntl(number, F_SETPIPE_SZ, 1 << 20);
    }
    if (is_task) exit_with_executor();
  }

  /// An executor that is killed cannot end its tasks' processes, but its end of the pipe closes.
  void exit_with_executor() const {
    std::jthread monitor = try_start_thread([this] {
      if (in_.poll(POLLHUP, -1)) std::_Exit(1);
    });
    if (monitor.joinable()) monitor.detach();
  }

  std::string_view read(std::size_t count) {
    buffer_.resize(std::max(count, buffer_.size()));
    for (std::size_t done = 0; done < count;) {
      in_.wait_for(POLLIN);
      std::size_t const read_count = in_.read(&buffer_[done], count - done);
      if (read_count == 0) fail<io_error>("Spark has stopped");
      done += read_count;
    }
    return {buffer_.data(), count};
  }

  bool is_task_;
  file_descriptor in_{3, "the pipe from Spark"};
  file_descriptor out_{4, "the pipe to Spark"};
  std::mutex mutex_;
  std::string buffer_;
};

}  // namespace sluice::detail
