#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/exchange/key_sample.hpp>
#include <sluice/exchange/key_sampler.hpp>
#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/support/assert.hpp>
#include <sluice/support/spill_file.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/serialization.hpp>

namespace sluice::detail {

/// A sorted run in a spill file, which is read once, range by range.
class spilled_run {
 public:
  spilled_run(std::shared_ptr<spill_file const> file, std::uint64_t start, std::uint64_t end,
              std::vector<key_sample> samples)
      : file_(std::move(file)), next_(start), end_(end), samples_(std::move(samples)) {}

  /// Keys that split it evenly.
  std::vector<key_sample> take_samples() { return std::move(samples_); }

  /// Appends the entries of the range `range_index` to `output`. Those are the ones below `bound`,
  /// which is the key of `bounds[range_index]`, or all that are left. It reads `stride` bytes at a
  /// time.
  void read_range(std::span<key_sample const> bounds, std::size_t range_index,
                  std::optional<std::string_view> bound, std::size_t stride, text_buffer& output) {
    if (range_index < next_range_) return;
    while (next_ < end_) {
      auto const header = entry_header::read(
          peek(std::min<std::uint64_t>(entry_header::max_bytes, end_ - next_), stride));
      std::size_t const value_offset = header.size() + header.key_bytes;
      std::size_t const copied_bytes =
          value_offset + (header.is_external() ? 0 : header.value_bytes);
      if (header.key_bytes > std::max<std::size_t>(stride, 4096)) {
        // A key of this size is not buffered, and its range is looked up only once.
        char const* const start =
            peek(header.size() + key_sample::max_prefix_bytes, stride) + header.size();
        key_sample const key({start, key_sample::max_prefix_bytes}, header.key_bytes, *file_,
                             next_ + header.size());
        if (bound && !(key < bounds[range_index])) {
          next_range_ = static_cast<std::size_t>(
              std::upper_bound(bounds.begin(), bounds.end(), key) - bounds.begin());
          return;
        }
        char* const bytes = output.prepare(copied_bytes);
        file_->file().read_at(next_, bytes, copied_bytes);
        output.extend_to(bytes + copied_bytes);
      } else {
        spilled_entry const entry(peek(copied_bytes, stride));
        if (bound && entry.key() >= *bound) return;
        output.append_padded({entry.start(), copied_bytes});
      }
      if (header.is_external()) write_value(extent{file_.get(), next_ + value_offset}, output);
      next_ += value_offset + header.value_bytes;
    }
    SLUICE_ASSERT(next_ == end_);
    buffer_ = {};
  }

 private:
  /// The next `count` bytes.
  char const* peek(std::size_t count, std::size_t stride) {
    if (next_ + count > buffer_offset_ + buffer_.size()) {
      std::size_t const size = std::min<std::uint64_t>(std::max(count, stride), end_ - next_);
      buffer_.clear();
      char* const bytes = buffer_.prepare(size);
      file_->file().read_at(next_, bytes, size);
      buffer_.extend_to(bytes + size);
      buffer_offset_ = next_;
    }
    return buffer_.view().data() + (next_ - buffer_offset_);
  }

  std::shared_ptr<spill_file const> file_;
  std::uint64_t next_;
  std::uint64_t end_;
  std::vector<key_sample> samples_;
  text_buffer buffer_;
  std::uint64_t buffer_offset_ = 0;
  std::size_t next_range_ = 0;  ///< No earlier range has any of the entries that are left.
};

/// Samples spilled runs by the memory that their entries take once they are loaded.
class spilled_run_sampler {
 public:
  /// A range is to take about `range_bytes`.
  explicit spilled_run_sampler(std::size_t range_bytes)
      : sampler_(range_bytes / samples_per_range) {}

  /// The entry starts, or will start, at `offset` in `file`.
  void add(std::string_view key, entry_header header, spill_file const& file,
           std::uint64_t offset) {
    constexpr std::size_t sort_bytes = 64;
    constexpr std::size_t varint_compression_ratio = 4;
    std::size_t const value_bytes =
        header.value_bytes * (header.row_count == 0 ? varint_compression_ratio : 1);
    sampler_.advance(
        sort_bytes + key.size() + std::max<std::size_t>(value_bytes, header.row_count),
        [&](std::uint64_t /*weight*/) {
          return key_sample(key, key.size(), file, offset + header.size());
        },
        samples_per_range);
  }

  std::vector<key_sample> take_samples() { return sampler_.take_samples(); }

 private:
  key_sampler<key_sample> sampler_;
};

}  // namespace sluice::detail
