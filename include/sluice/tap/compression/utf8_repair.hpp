#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/bytes.hpp>
#include <sluice/support/instruction_sets.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/utf8.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Reads a stream with U+FFFD for each invalid UTF-8 sequence.
class utf8_repair_source final : public byte_source {
 public:
  explicit utf8_repair_source(std::unique_ptr<byte_source> source) : source_(std::move(source)) {}

  std::size_t read(char* output, std::size_t capacity) override {
    while (valid_.empty() && !(unchecked_.empty() && is_drained_)) advance();
    std::size_t const size = valid_.copy(output, capacity);
    valid_.remove_prefix(size);
    return size;
  }

 private:
  static constexpr std::size_t max_sequence_size = 4;

  /// Moves the start of `unchecked_` to `valid_`, or reads more.
  void advance() {
    if (unchecked_.empty()) {
      refill();
      return;
    }
    std::size_t const error_offset =
        run_with(get_widest_instruction_set(), find_bad_utf8{unchecked_});
    // The invalid sequence starts at `error_offset`, or a few bytes before it.
    std::size_t size = error_offset == std::string_view::npos
                           ? unchecked_.size()
                           : error_offset - std::min(error_offset, max_sequence_size);
    size = find_code_point_start(unchecked_, size);
    utf8_sequence const next =
        size == 0 ? match_utf8_sequence(unchecked_) : utf8_sequence{size, true};
    if (!next.is_valid && next.size == unchecked_.size() && !is_drained_) {
      refill();
      return;
    }
    valid_ = next.is_valid ? unchecked_.substr(0, next.size) : "\xEF\xBF\xBD";
    unchecked_.remove_prefix(next.size);
  }

  /// `unchecked_` holds at most the start of one sequence.
  void refill() {
    constexpr std::size_t chunk_bytes = 64 << 10;
    std::string const kept(unchecked_);
    buffer_.clear();
    buffer_.append(kept);
    char* const output = buffer_.prepare(chunk_bytes);
    std::size_t const size = source_->read(output, chunk_bytes);
    buffer_.extend_to(output + size);
    is_drained_ = size == 0;
    unchecked_ = buffer_.view();
    if (is_ascii(unchecked_)) valid_ = std::exchange(unchecked_, {});
  }

  std::unique_ptr<byte_source> source_;
  text_buffer buffer_;
  std::string_view valid_;
  std::string_view unchecked_;
  bool is_drained_ = false;
};

}  // namespace sluice::detail
