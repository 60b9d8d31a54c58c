#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <parquet/column_page.h>
#include <parquet/column_reader.h>
#include <parquet/file_reader.h>
#include <span>
#include <utility>

#include <sluice/scheme/columnar/column_batch.hpp>
#include <sluice/scheme/columnar/columnar_file.hpp>
#include <sluice/scheme/parquet/arrow_io.hpp>
#include <sluice/scheme/parquet/value_converter.hpp>
#include <sluice/support/arena.hpp>

// Cursors over one column chunk. They count in *slots*, each a value or a null with its levels.
// Outside a list, a slot is a row.
namespace sluice::detail {

/// Passes on the pages of a chunk, but does not decompress those that end before `target_slot`.
class skipping_page_reader final : public pq::PageReader {
 public:
  explicit skipping_page_reader(std::unique_ptr<pq::PageReader> pages) : pages_(std::move(pages)) {
    pages_->set_data_page_filter([this](pq::DataPageStats const& page) {
      slots = {slots.end, slots.end + static_cast<std::uint64_t>(page.num_values)};
      return slots.end <= target_slot;
    });
  }

  std::shared_ptr<pq::Page> NextPage() override {
    std::shared_ptr<pq::Page> page = pages_->NextPage();
    if (page &&
        (page->type() == pq::PageType::DATA_PAGE || page->type() == pq::PageType::DATA_PAGE_V2)) {
      encoding = std::static_pointer_cast<pq::DataPage>(page)->encoding();
    }
    return page;
  }

  void set_max_page_header_size(std::uint32_t size) override {
    pages_->set_max_page_header_size(size);
  }

  std::uint64_t target_slot = 0;
  // Of the latest data page:
  row_range slots;
  pq::Encoding::type encoding = pq::Encoding::PLAIN;

 private:
  std::unique_ptr<pq::PageReader> pages_;
};

/// A cursor that also gives the levels of the slots that it read last.
class leaf_cursor : public column_cursor {
 public:
  std::array<std::int16_t, max_column_batch_rows> definition_levels{};
  std::array<std::int16_t, max_column_batch_rows> repetition_levels{};
};

/// Gives codes for a dictionary-encoded page, and values for any other.
template <class Physical>
class arrow_column final : public leaf_cursor {
  using stored = typename Physical::c_type;

 public:
  arrow_column(pq::RowGroupReader& group, bound_leaf const& leaf)
      : leaf_(leaf), present_level_(leaf.descriptor->max_definition_level()) {
    auto pages = std::make_unique<skipping_page_reader>(group.GetColumnPageReader(leaf.index));
    pages_ = pages.get();
    reader_ = std::static_pointer_cast<pq::TypedColumnReader<Physical>>(
        pq::ColumnReader::Make(leaf.descriptor, std::move(pages), padded_pool::shared()));
  }

  std::size_t seek(std::uint64_t slot) override {
    pages_->target_slot = slot;
    if (slot >= pages_->slots.end) {
      skip_to(pages_->slots.end);
      require_values(reader_->HasNext() && slot < pages_->slots.end);
      next_slot_ = pages_->slots.begin;
    }
    return pages_->slots.end - slot;
  }

  void read(std::size_t slot_count, column_batch& batch) override {
    skip_to(pages_->target_slot);
    next_slot_ += slot_count;
    batch.reset(slot_count);
    if (pages_->encoding == pq::Encoding::RLE_DICTIONARY ||
        pages_->encoding == pq::Encoding::PLAIN_DICTIONARY) {
      read_codes(batch);
    } else {
      read_values(batch);
    }
  }

 private:
  static void require_values(bool has_values) {
    if (!has_values)
      throw pq::ParquetException("a column has fewer values than its row group has rows");
  }

  void skip_to(std::uint64_t slot) {
    auto const count = static_cast<std::int64_t>(slot - std::exchange(next_slot_, slot));
    if (count != 0) require_values(reader_->Skip(count) == count);
  }

  void read_values(column_batch& batch) {
    auto const slot_count = static_cast<std::int64_t>(batch.size);
    std::int64_t value_count = 0;
    require_values(reader_->ReadBatch(slot_count, definition_levels.data(),
                                      repetition_levels.data(), values_.data(),
                                      &value_count) == slot_count);
    auto const values = std::span(values_).first(static_cast<std::size_t>(value_count));
    char* const output = batch.prepare_storage();
    text_.clear();
    value_converter<stored>(leaf_, text_, pages_->encoding == pq::Encoding::DELTA_BYTE_ARRAY)
        .convert(values, output, batch);
    if (value_count == slot_count) return;
    batch.set_state(batch.size - 1, column_batch::null);
    spread_values(batch.states.data(), batch.size, values.size(), column_batch::null);
    if (get_value_width(leaf_.field) == sizeof(std::int64_t)) {
      spread_values<std::int64_t>(output, batch.size, values.size(), 0);
    } else {
      spread_values<int128>(output, batch.size, values.size(), 0);
    }
  }

  void read_codes(column_batch& batch) {
    auto const slot_count = static_cast<std::int64_t>(batch.size);
    std::int64_t code_count = 0;
    stored const* entries = nullptr;
    std::int32_t entry_count = 0;
    batch.codes.resize(batch.size);
    require_values(reader_->ReadBatchWithDictionary(
                       slot_count, definition_levels.data(), repetition_levels.data(),
                       reinterpret_cast<std::int32_t*>(batch.codes.data()), &code_count, &entries,
                       &entry_count) == slot_count);
    auto const null_code = static_cast<std::uint32_t>(entry_count);
    if (dictionary_.size == 0) convert_dictionary({entries, null_code});
    std::span const codes(batch.codes.data(), static_cast<std::size_t>(code_count));
    if (!codes.empty() && std::ranges::max(codes) >= null_code)
      throw pq::ParquetException("a code is not less than the size of its dictionary");
    batch.dictionary = &dictionary_;
    batch.has_errors = dictionary_.has_errors;
    batch.has_nulls = code_count != slot_count;
    spread_values(codes.data(), batch.size, codes.size(), null_code);
  }

  void convert_dictionary(std::span<stored const> entries) {
    std::size_t const width = get_value_width(leaf_.field);
    dictionary_.reset(entries.size() + 1);
    dictionary_.storage.resize(dictionary_.size * width);
    char* const output = dictionary_.storage.data();
    dictionary_.values = output;
    value_converter<stored>(leaf_, dictionary_text_, false).convert(entries, output, dictionary_);
    std::memset(output + entries.size() * width, 0, width);
    dictionary_.set_state(entries.size(), column_batch::null);
  }

  /// Arrow gives no value for a null. This moves the first `value_count` elements of type `T` to
  /// their slots, and puts `filler` in the others.
  template <class T>
  void spread_values(void* elements, std::size_t slot_count, std::size_t value_count,
                     T filler) const {
    char* const bytes = static_cast<char*>(elements);
    for (std::size_t slot = slot_count; slot > value_count;) {
      bool const has_value = definition_levels[--slot] == present_level_ && value_count != 0;
      value_count -= has_value ? 1 : 0;
      store(bytes + slot * sizeof(T),
            has_value ? load<T>(bytes + value_count * sizeof(T)) : filler);
    }
  }

  bound_leaf const& leaf_;
  std::int16_t present_level_;
  skipping_page_reader* pages_;  ///< `reader_` owns it.
  std::shared_ptr<pq::TypedColumnReader<Physical>> reader_;
  std::uint64_t next_slot_ = 0;  ///< That `reader_` gives.
  std::array<stored, max_column_batch_rows> values_{};
  arena text_;
  column_batch dictionary_;
  arena dictionary_text_;
};

/// `leaf` and the file must outlive the cursor.
inline std::unique_ptr<leaf_cursor> open_leaf(pq::RowGroupReader& group, bound_leaf const& leaf) {
  return visit_physical(leaf.descriptor->physical_type(),
                        [&]<class Physical>(Physical /*tag*/) -> std::unique_ptr<leaf_cursor> {
                          return std::make_unique<arrow_column<Physical>>(group, leaf);
                        });
}

}  // namespace sluice::detail
