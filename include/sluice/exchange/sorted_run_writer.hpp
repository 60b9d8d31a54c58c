#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/support/text_buffer.hpp>

namespace sluice::detail {

/// Serializes one worker's sorted runs, to wherever they go when they leave memory.
class sorted_run_writer {
 public:
  sorted_run_writer() = default;
  sorted_run_writer(sorted_run_writer const&) = delete;
  sorted_run_writer& operator=(sorted_run_writer const&) = delete;
  virtual ~sorted_run_writer() = default;

  /// Starts an entry, whose key is padded and greater than the last. The value's bytes are then
  /// appended to `get_buffer()`, with a `flush_if_full` now and then.
  void begin_entry(std::string_view key, std::size_t row_count, std::size_t value_bytes) {
    entry_header const header{static_cast<std::uint32_t>(key.size()),
                              static_cast<std::uint32_t>(row_count), value_bytes};
    prepare_entry(key, header);
    header.write(buffer_);
    buffer_.append_padded(key);
  }

  text_buffer& get_buffer() { return buffer_; }

  void flush_if_full() {
    if (buffer_.size() > max_buffered_bytes_) flush();
  }

  virtual void finish_run() = 0;

 protected:
  text_buffer buffer_;
  std::size_t max_buffered_bytes_ = 256 << 10;

 private:
  /// Called before an entry is appended to `buffer_`.
  virtual void prepare_entry(std::string_view key, entry_header header) = 0;
  /// Writes and clears `buffer_`.
  virtual void flush() = 0;
};

}  // namespace sluice::detail
