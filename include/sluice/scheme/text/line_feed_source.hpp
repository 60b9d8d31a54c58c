#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Reads a file whose lines end with CR, with LF instead of each CR that no LF follows. Offsets do
/// not change.
class line_feed_source final : public byte_source {
 public:
  /// `prefix` has already been read from `source`.
  explicit line_feed_source(std::unique_ptr<byte_source> source, std::string prefix = {})
      : source_(std::move(source)), pending_(std::move(prefix)) {}

  std::size_t read(char* output, std::size_t capacity) override {
    std::size_t const size =
        pending_.empty() ? source_->read(output, capacity) : pending_.copy(output, capacity);
    pending_.erase(0, size);
    if (size != 0 && output[size - 1] == '\r' && pending_.empty()) {
      char next = 0;
      if (source_->read(&next, 1) != 0) pending_ = next;
    }
    for (std::size_t index = 0; index < size; ++index) {
      char const next = index + 1 < size ? output[index + 1] : pending_[0];
      if (output[index] == '\r' && next != '\n') output[index] = '\n';
    }
    return size;
  }

  void seek(std::uint64_t begin, std::uint64_t end) override {
    pending_.clear();
    source_->seek(begin, end);
  }

 private:
  std::unique_ptr<byte_source> source_;
  std::string pending_;
};

}  // namespace sluice::detail
