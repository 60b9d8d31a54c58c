#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <exception>
#include <fcntl.h>
#include <string_view>
#include <thread>

#include <sluice/support/deferred_work.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/memory_block.hpp>
#include <sluice/support/threads.hpp>

namespace sluice::detail {

/// Fills a new file that will be synced. Past its first megabyte, whole blocks go straight to the
/// disk from a thread of their own. Filling the page cache would be several times the work, which
/// the kernel lets only one thread do at a time.
class disk_writer {
 public:
  explicit disk_writer(file_descriptor const& file) : file_(file) {}

  /// It only reserves an offset for the bytes, so that several threads can copy theirs at once.
  deferred_work write(std::string_view bytes) {
    std::size_t const cached = std::min(bytes.size(), cached_left_);
    file_.write(bytes.substr(0, cached));
    cached_left_ -= cached;
    deferred_work copies;
    for (bytes.remove_prefix(cached); !bytes.empty();) {
      block& current = blocks_[sent_ % blocks_.size()];
      if (current.bytes.size() == 0) current.bytes.grow(block_bytes);
      std::string_view const part = bytes.substr(0, block_bytes - filled_);
      copies.add([part, to = current.bytes.data() + filled_] { part.copy(to, part.size()); },
                 current.copies);
      bytes.remove_prefix(part.size());
      filled_ += part.size();
      if (filled_ == block_bytes) send(current);
    }
    return copies;
  }

  /// All that was written is in the file after this.
  void finish() {
    wait_for_sender();
    set_direct(false);
    block& last = blocks_[sent_ % blocks_.size()];
    last.copies.finish();
    file_.write({last.bytes.data(), filled_});
    filled_ = 0;
  }

 private:
  /// A multiple of any disk's block, and large enough that a `memory_block` is aligned to a page.
  static constexpr std::size_t block_bytes = (std::size_t{4} << 20) - (64 << 10);

  struct block {
    memory_block bytes;
    deferred_work copies;
  };

  /// A file system that rejects O_DIRECT takes the same writes through its cache.
  void set_direct(bool is_direct) const {
    if (sent_ == 0) return;
    int const flags = ::fcntl(file_.number(), F_GETFL);
    ::fcntl(file_.number(), F_SETFL, is_direct ? flags | O_DIRECT : flags & ~O_DIRECT);
  }

  void wait_for_sender() {
    sender_ = {};
    if (failure_) std::rethrow_exception(failure_);
  }

  void send(block& full) {
    wait_for_sender();
    if (++sent_ == 1) set_direct(true);
    auto const write_block = [this, &full] {
      try {
        full.copies.finish();
        file_.write({full.bytes.data(), block_bytes});
      } catch (...) {
        failure_ = std::current_exception();
      }
    };
    sender_ = try_start_thread(write_block);
    if (!sender_.joinable()) write_block();
    filled_ = 0;
  }

  file_descriptor const& file_;
  std::size_t cached_left_ = 1 << 20;
  std::array<block, 2> blocks_;
  std::size_t sent_ = 0;
  std::size_t filled_ = 0;
  std::exception_ptr failure_;
  std::jthread sender_;
};

}  // namespace sluice::detail
