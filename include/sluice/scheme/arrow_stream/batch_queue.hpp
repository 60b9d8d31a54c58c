#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <sluice/scheme/arrow_stream/array_reader.hpp>
#include <sluice/scheme/columnar/binding.hpp>
#include <sluice/scheme/columnar/columnar_scan.hpp>

namespace sluice::detail {

struct imported_stream : arrow_owner<ArrowArrayStream> {
  std::atomic<bool> is_taken = false;
};

/// Hands out slices of the batches of an Arrow stream, and then a last morsel with no rows.
class batch_queue {
 public:
  static constexpr bool is_splittable = false;

  batch_queue(input const& origin, std::shared_ptr<imported_stream> const& stream,
              std::vector<column_field> fields, std::size_t morsel_rows)
      : origin_(origin),
        stream_(stream->value),
        fields_(std::move(fields)),
        morsel_rows_(morsel_rows) {
    if (stream->is_taken.exchange(true))
      fail<io_error>("{} has been read already, and can be read only once", origin.name);
    arrow_owner<ArrowSchema> schema;
    check_status(stream_.get_schema(&stream_, &schema.value));
    if (std::string_view(schema.value.format) != "+s")
      fail<schema_error>("{} must hold record batches, but its format is {}", origin.name,
                         excerpt(schema.value.format));
    std::span const children(schema.value.children,
                             static_cast<std::size_t>(schema.value.n_children));
    std::vector<std::string> names;
    for (ArrowSchema const* child : children)
      names.emplace_back(child->name != nullptr ? child->name : "");
    for (column_field const& field : fields_) {
      ArrowSchema const& child =
          *children[child_indices_.emplace_back(find_field_column(field, names, origin.name))];
      arrow_format const own = parse_arrow_format(child.format);
      formats_.push_back(
          child.dictionary == nullptr
              ? arrow_column_format{own, {}}
              : arrow_column_format{parse_arrow_format(child.dictionary->format), own});
      if (std::string_view(child.format) != "n")
        require_readable(field, formats_.back().values.type, origin.name);
    }
  }

  bool claim(morsel_id& id, columnar_morsel& claimed) {
    std::scoped_lock const lock(mutex_);
    if (has_ended_) return false;
    id = {0, morsel_count_++, false, id.base};
    has_ended_ = true;  // If the producer fails.
    if (offset_ == row_count_) fetch_batch();
    id.is_last = has_ended_ = batch_->value.release == nullptr;
    std::size_t const count = std::min(row_count_ - offset_, morsel_rows_);
    claimed = {&origin_, std::make_shared<batch_slice>(*this), 0, earlier_rows_, {0, count}};
    offset_ += count;
    earlier_rows_ += count;
    return true;
  }

 private:
  /// The rows of the queue's current batch from its current offset, as one row group.
  class batch_slice final : public columnar_file {
   public:
    explicit batch_slice(batch_queue const& queue)
        : queue_(queue),
          batch_(queue.batch_),
          first_(queue.offset_ + static_cast<std::size_t>(batch_->value.offset)) {}

    [[nodiscard]] std::unique_ptr<column_cursor> open_column(std::size_t /*group*/,
                                                             std::size_t field) const override {
      return std::make_unique<array_reader>(*batch_->value.children[queue_.child_indices_[field]],
                                            queue_.formats_[field], queue_.fields_[field].type,
                                            first_);
    }

   private:
    batch_queue const& queue_;
    std::shared_ptr<arrow_owner<ArrowArray>> batch_;
    std::size_t first_;
  };

  void check_status(int status) const {
    if (status == 0) return;
    char const* const reason = stream_.get_last_error(&stream_);
    std::error_code const code(status, std::generic_category());
    fail_with<io_error>({.file = origin_.name, .code = code}, "cannot read {}: {}", origin_.name,
                        reason != nullptr ? reason : code.message());
  }

  void fetch_batch() {
    batch_ = std::make_shared<arrow_owner<ArrowArray>>();
    check_status(stream_.get_next(&stream_, &batch_->value));
    offset_ = 0;
    row_count_ =
        batch_->value.release == nullptr ? 0 : static_cast<std::size_t>(batch_->value.length);
  }

  input const& origin_;
  ArrowArrayStream& stream_;
  std::vector<column_field> fields_;
  std::vector<std::size_t> child_indices_;
  std::vector<arrow_column_format> formats_;
  std::size_t morsel_rows_;

  std::mutex mutex_;
  std::shared_ptr<arrow_owner<ArrowArray>> batch_;
  std::size_t offset_ = 0;
  std::size_t row_count_ = 0;
  std::uint64_t earlier_rows_ = 0;
  std::uint32_t morsel_count_ = 0;
  bool has_ended_ = false;
};

}  // namespace sluice::detail
