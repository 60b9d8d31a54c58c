#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <fcntl.h>
#include <memory>
#include <optional>
#include <poll.h>
#include <string_view>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utility>

#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/system_limits.hpp>
#include <sluice/tap/local/file_snapshot.hpp>
#include <sluice/tap/local/mapping_guard.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

class streamed_file : public byte_source {
 public:
  streamed_file(file_descriptor file, file_status const& status, file_snapshot const& listed)
      : file_(std::move(file)), is_regular_(S_ISREG(status.st_mode)), listed_(listed) {
    if (listed.get_size() != 0)
      left_ = listed.get_size() - std::min(listed.get_size(), static_cast<std::uint64_t>(::lseek(
                                                                  file_.number(), 0, SEEK_CUR)));
    // A larger pipe wakes its reader less often. A failure is harmless.
    if (S_ISFIFO(status.st_mode)) ::fcntl(file_.number(), F_SETPIPE_SZ, 1 << 20);
  }

  std::size_t read(char* to, std::size_t max_count) override {
    if (!is_regular_) file_.wait_for(POLLIN);
    std::size_t const count = file_.read(to, std::min<std::uint64_t>(max_count, left_));
    left_ -= count;
    require_unchanged();
    return count;
  }

  bool wait_for_bytes(std::chrono::steady_clock::time_point deadline) override {
    if (is_regular_) return true;
    auto const timeout =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    return file_.poll(POLLIN, static_cast<int>(std::max<std::int64_t>(timeout.count(), 0)));
  }

  void seek(std::uint64_t begin, std::uint64_t end) override {
    if (::lseek(file_.number(), static_cast<::off_t>(begin), SEEK_SET) < 0)
      fail_system("read", file_.name());
    left_ =
        std::max(begin, listed_.get_size() != 0 ? std::min(end, listed_.get_size()) : end) - begin;
  }

  void read_at(std::uint64_t offset, char* to, std::size_t count) const override {
    file_.read_at(offset, to, count);
    require_unchanged();
  }

 protected:
  [[nodiscard]] file_descriptor const& file() const { return file_; }

  void require_unchanged() const { listed_.require_unchanged(file_); }

 private:
  file_descriptor file_;
  bool is_regular_;
  file_snapshot listed_;
  std::uint64_t left_ = UINT64_MAX;
};

/// A file mapped over a larger reserved region, so that its end is padded.
class mapped_file final : public streamed_file {
 public:
  mapped_file(file_descriptor opened, file_status const& status, file_snapshot const& listed)
      : streamed_file(std::move(opened), status, listed), size_(listed.get_size()) {
    void* const region =
        ::mmap(nullptr, get_reserved_bytes(), PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (region == MAP_FAILED) return;
    region_ = region;
    is_mapped_ =
        guard_.emplace(region, size_).is_active() &&
        ::mmap(region, size_, PROT_READ, MAP_PRIVATE | MAP_FIXED, file().number(), 0) == region;
  }
  mapped_file(mapped_file const&) = delete;
  mapped_file& operator=(mapped_file const&) = delete;
  ~mapped_file() override {
    guard_.reset();
    if (region_ != nullptr) ::munmap(region_, get_reserved_bytes());
  }

  /// Nothing where the file system or the address space rejected the mapping.
  [[nodiscard]] std::optional<std::string_view> whole() const override {
    if (!is_mapped_) return std::nullopt;
    return std::string_view(static_cast<char const*>(region_), size_);
  }

  /// Mapped pages count as the process's memory, so they are given back behind the readers. That is
  /// done in strides, since each call interrupts the other threads.
  void release(std::string_view part) const override {
    require_unchanged();
    if (guard_ && guard_->has_faulted())
      fail_with<io_error>({file().name()},
                          "cannot read {}: it shrank while it was being read, or its disk failed",
                          file().name());
    constexpr std::size_t stride = std::size_t{4} << 20;
    auto* const start = static_cast<char*>(region_);
    std::size_t const first = static_cast<std::size_t>(part.data() - start) / stride;
    std::size_t const last = static_cast<std::size_t>(part.data() + part.size() - start) / stride;
    // It starts further back, for what a slower worker has touched since the last time.
    if (last > first) {
      std::size_t const from = first - std::min<std::size_t>(first, 16);
      ::madvise(start + from * stride, (last - from) * stride, MADV_DONTNEED);
    }
  }

 private:
  /// The kernel aligns a region of whole huge pages, and can then map the file in few steps.
  [[nodiscard]] std::size_t get_reserved_bytes() const {
    constexpr std::size_t huge_page = std::size_t{2} << 20;
    return ((size_ + padding) / huge_page + 1) * huge_page;
  }

  void* region_ = nullptr;
  std::size_t size_;
  std::optional<mapping_guard> guard_;
  bool is_mapped_ = false;
};

/// Maps a file that is large enough to gain by it, unless the address space is limited. Pipes and
/// files that report no size are read. Without `listed`, the file is taken as it is now.
inline std::unique_ptr<byte_source> read_file(file_descriptor file,
                                              std::optional<file_snapshot> const& listed = {}) {
  constexpr std::uint64_t min_mapped_bytes = 64 << 10;
  auto const status = file.status();
  file_snapshot const snapshot =
      listed ? *listed : file_snapshot(format_message("/proc/self/fd/{}", file.number()), status);
  if (snapshot.get_size() >= min_mapped_bytes && ::lseek(file.number(), 0, SEEK_CUR) == 0 &&
      get_address_space_limit() == SIZE_MAX) {
    snapshot.require_unchanged(file);
    return make_as<byte_source, mapped_file>(std::move(file), status, snapshot);
  }
  return make_as<byte_source, streamed_file>(std::move(file), status, snapshot);
}

}  // namespace sluice::detail
