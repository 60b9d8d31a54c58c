#pragma once

#include <algorithm>
#include <arrow/buffer.h>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <parquet/exception.h>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/scheme/columnar/column_type.hpp>
#include <sluice/scheme/columnar/records.hpp>
#include <sluice/scheme/parquet/arrow_io.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/deferred_work.hpp>
#include <sluice/support/text_buffer.hpp>

namespace sluice::detail {

/// Holds records in blocks, each of which has the serialized values of one field after another.
class transposed_records {
 public:
  /// `fields` must outlive this.
  explicit transposed_records(std::span<column_field const> fields) : fields_(fields) {}

  /// `records` are padded, and must last until the result is finished.
  deferred_work begin_add(std::string_view records) {
    if (records.size() >= min_block_bytes) {
      seal_small_records();
      deferred_work work;
      work.add([this, records, &target = add_block(records)] { transpose(records, target); },
               pending_);
      return work;
    }
    small_records_.append(records);
    if (small_records_.size() >= min_block_bytes) seal_small_records();
    return {};
  }

  /// It must precede `get_values`. Returns the number of blocks.
  std::size_t seal() {
    seal_small_records();
    pending_.finish();
    return blocks_.size();
  }

  /// Records that have only that field.
  [[nodiscard]] std::string_view get_values(std::size_t block_index, std::size_t field) const {
    block const& source = blocks_[block_index];
    return {field == 0 ? source.bytes->data_as<char>() : source.ends[field - 1] + padding,
            source.ends[field]};
  }

  void clear() { blocks_.clear(); }

 private:
  static constexpr std::size_t min_block_bytes = 64 << 10;

  struct block {
    /// With padding after the values of each field. Arrow's pool reuses its pages.
    std::unique_ptr<::arrow::Buffer> bytes;
    std::vector<char*> ends;  ///< Of the values of each field.
  };

  block& add_block(std::string_view records) {
    auto const size = static_cast<std::int64_t>(records.size() + fields_.size() * padding);
    PARQUET_ASSIGN_OR_THROW(auto bytes, ::arrow::AllocateBuffer(size, padded_pool::shared()));
    return blocks_.emplace_back(std::move(bytes), std::vector<char*>(fields_.size()));
  }

  void seal_small_records() {
    if (small_records_.size() == 0) return;
    text_buffer const records = std::exchange(small_records_, {});
    transpose(records.view(), add_block(records.view()));
  }

  /// Calls `visit(field, bytes)` for each value.
  [[gnu::always_inline]] void for_each_value(std::string_view records, auto visit) const {
    std::span const fields = fields_;
    for (char const* cursor = records.data(); cursor != records.data() + records.size();) {
      for (std::size_t field = 0; field < fields.size(); ++field) {
        char const* const start = cursor;
        read_record_field(fields[field], cursor);
        visit(field, std::string_view(start, cursor));
      }
    }
  }

  /// One pass measures the fields, and a second copies them. It does not allocate.
  void transpose(std::string_view records, block& target) const {
    char** const ends = target.ends.data();
    char* const first = target.bytes->mutable_data_as<char>();
    std::ranges::fill(target.ends, first);
    for_each_value(records, [ends](std::size_t field, std::string_view bytes) {
      ends[field] += bytes.size();
    });
    for (char* next = first; char*& end : target.ends)
      next += std::exchange(end, next) - first + std::ptrdiff_t{padding};
    for_each_value(records, [ends](std::size_t field, std::string_view bytes) {
      copy_padded(bytes, std::exchange(ends[field], ends[field] + bytes.size()));
    });
  }

  std::span<column_field const> fields_;
  text_buffer small_records_;  ///< Too few for a block. They follow those in `blocks_`.
  std::deque<block> blocks_;
  deferred_work pending_;
};

}  // namespace sluice::detail
