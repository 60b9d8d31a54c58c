#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <sluice/scheme/arrow_stream/formats.hpp>
#include <sluice/scheme/columnar/columnar_file.hpp>
#include <sluice/support/arena.hpp>

namespace sluice::detail {

/// The format of a column's values, and that of its indices if it has a dictionary.
struct arrow_column_format {
  arrow_format values;
  std::optional<arrow_format> indices;
};

/// Reads an Arrow array as the values of a field.
class array_reader final : public column_cursor {
 public:
  /// Its row 0 is the element `first`.
  array_reader(ArrowArray const& array, arrow_column_format format, column_type const& field,
               std::size_t first)
      : array_(array),
        values_(format.indices ? *array.dictionary : array),
        format_(std::move(format)),
        is_wide_(field.bits == 128),
        counts_(field, format_.values.type),
        first_(first + static_cast<std::size_t>(array.offset)) {}

  std::size_t seek(std::uint64_t row) override {
    next_ = first_ + row;
    return SIZE_MAX;
  }

  void read(std::size_t row_count, column_batch& batch) override {
    using enum arrow_format::storage;
    batch.reset(row_count);
    text_.clear();
    arrow_format const& format = format_.values;
    auto const read_count = [&](std::size_t index, auto& result) {
      return counts_.convert(load_integer(values_, format, index), result);
    };
    if (format.layout == offsets || format.layout == views) {
      fill<std::string_view>(batch, [&](std::size_t index, std::string_view& result) {
        result = text_.copy(get_text(index));
        return true;
      });
    } else if (format.layout == floats) {
      fill<double>(batch, [&](std::size_t index, double& result) {
        char const* const bytes = get_buffer(values_, 1) + index * format.width;
        result = format.width == 4 ? load<float>(bytes) : load<double>(bytes);
        return true;
      });
    } else if (is_wide_) {
      fill<int128>(batch, read_count);
    } else {
      fill<std::int64_t>(batch, read_count);
    }
  }

 private:
  static char const* get_buffer(ArrowArray const& array, std::size_t index) {
    return static_cast<char const*>(array.buffers[index]);
  }

  static bool get_bit(char const* bitmap, std::size_t index) {
    return (bitmap[index / 8] >> index % 8 & 1) != 0;
  }

  static bool is_valid(ArrowArray const& array, std::size_t index) {
    if (array.n_buffers == 0) return false;  // It has the null type.
    return array.null_count == 0 || array.buffers[0] == nullptr ||
           get_bit(get_buffer(array, 0), index);
  }

  [[gnu::always_inline]] static int128 load_integer(ArrowArray const& array,
                                                    arrow_format const& format, std::size_t index) {
    if (format.layout == arrow_format::storage::bits) return get_bit(get_buffer(array, 1), index);
    char const* const bytes = get_buffer(array, 1) + index * format.width;
    bool const is_unsigned = format.layout == arrow_format::storage::unsigned_integers;
    switch (format.width) {
      case 1:
        return is_unsigned ? int128{load<std::uint8_t>(bytes)} : int128{load<std::int8_t>(bytes)};
      case 2:
        return is_unsigned ? int128{load<std::uint16_t>(bytes)} : int128{load<std::int16_t>(bytes)};
      case 4:
        return is_unsigned ? int128{load<std::uint32_t>(bytes)} : int128{load<std::int32_t>(bytes)};
      case 8:
        return is_unsigned ? int128{load<std::uint64_t>(bytes)} : int128{load<std::int64_t>(bytes)};
      default: return load<int128>(bytes);
    }
  }

  [[nodiscard]] std::string_view get_text(std::size_t index) const {
    if (format_.values.layout == arrow_format::storage::offsets) {
      return {get_buffer(values_, 2) + load_integer(values_, format_.values, index),
              get_buffer(values_, 2) + load_integer(values_, format_.values, index + 1)};
    }
    // A view has its size, and then 12 bytes of text, or a prefix, a buffer's index and an offset.
    char const* const view = get_buffer(values_, 1) + 16 * index;
    auto const size = load<std::uint32_t>(view);
    return {size <= 12 ? view + 4
                       : get_buffer(values_, 2 + load<std::uint32_t>(view + 8)) +
                             load<std::uint32_t>(view + 12),
            size};
  }

  /// `convert(index, result)` returns whether the value fits its field.
  template <class T>
  void fill(column_batch& batch, auto convert) const {
    char* const results = batch.prepare_storage();
    for (std::size_t row = 0; row < batch.size; ++row) {
      std::size_t index = next_ + row;
      bool has_value = is_valid(array_, index);
      if (has_value && format_.indices) {
        index = static_cast<std::size_t>(load_integer(array_, *format_.indices, index) +
                                         values_.offset);
        has_value = is_valid(values_, index);
      }
      if (T result{}; has_value && convert(index, result)) {
        store(results + row * sizeof(T), result);
      } else {
        batch.set_state(row, has_value ? column_batch::out_of_range : column_batch::null);
      }
    }
  }

  ArrowArray const& array_;
  ArrowArray const& values_;
  arrow_column_format format_;
  bool is_wide_;
  count_converter counts_;
  std::size_t first_;
  std::size_t next_ = 0;
  arena text_;
};

}  // namespace sluice::detail
