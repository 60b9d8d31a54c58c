#pragma once

#include <array>
#include <bit>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <parquet/column_writer.h>
#include <string_view>
#include <type_traits>

#include <sluice/scheme/columnar/records.hpp>
#include <sluice/scheme/parquet/arrow_types.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/datetime/time_of_day.hpp>

namespace sluice::detail {

/// Passes the serialized values of one field to Arrow's writer of its column.
template <class Physical>
class column_encoder {
  using stored = typename Physical::c_type;

 public:
  /// `written` is the result of `get_written_type`.
  column_encoder(column_field const& field, column_type const& written, pq::ColumnWriter& column)
      : field_(field),
        units_(written, get_record_type(field.type)),
        column_(dynamic_cast<pq::TypedColumnWriter<Physical>&>(column)) {}

  /// `records` have only this field.
  void write(std::string_view records) {
    char const* const end = records.data() + records.size();
    for (char const* cursor = records.data(); cursor != end; converted_.clear()) {
      std::size_t row_count = 0;
      for (std::size_t value_count = 0; row_count < batch_size && cursor != end; ++row_count) {
        auto const bytes = read_record_field(field_, cursor);
        levels_[row_count] = bytes ? 1 : 0;
        if (bytes) values_[value_count++] = convert(*bytes);
      }
      column_.WriteBatch(static_cast<std::int64_t>(row_count),
                         field_.is_nullable ? levels_.data() : nullptr, nullptr, values_.data());
    }
  }

 private:
  static constexpr std::size_t batch_size = 1024;

  stored convert([[maybe_unused]] std::string_view bytes) {
    if constexpr (std::is_same_v<stored, pq::ByteArray>) {
      if (field_.type.kind == column_type::family::time) bytes = format_time(bytes);
      if (bytes.size() > 1 << 30) fail("a text of more than 1 GiB cannot be written to Parquet");
      return {static_cast<std::uint32_t>(bytes.size()),
              reinterpret_cast<std::uint8_t const*>(bytes.data())};
    } else if constexpr (std::is_same_v<stored, pq::FLBA>) {
      char* const output = converted_.allocate(sizeof(int128));
      store(output, std::byteswap(load_count(bytes)));
      return pq::FLBA(reinterpret_cast<std::uint8_t const*>(output) +
                      (bytes.size() == 8 ? sizeof(int128) - decimal_bytes : 0));
    } else if constexpr (std::is_floating_point_v<stored>) {
      return static_cast<stored>(load<double>(bytes.data()));
    } else if constexpr (std::is_integral_v<stored>) {
      auto const count = load<std::int64_t>(bytes.data());
      return static_cast<stored>(units_.is_identity() ? count : convert_timestamp(count));
    } else {
      return {};  // No field is written as INT96.
    }
  }

  std::string_view format_time(std::string_view bytes) {
    time_text_.clear();
    value_traits<time_of_day>::print(
        time_of_day(std::chrono::nanoseconds(load<std::int64_t>(bytes.data()))), time_text_);
    return converted_.copy(time_text_.view());
  }

  [[nodiscard]] std::int64_t convert_timestamp(std::int64_t count) const {
    if (std::int64_t result = 0; units_.convert(count, result)) return result;
    fail<io_error>(
        "a timestamp in the field {} is not a whole number of microseconds, and Spark 4 reads no "
        "finer Parquet type. Round it, or set .nanosecond_types = true",
        excerpt(column_.descr()->name()));
  }

  column_field const& field_;
  count_converter units_;
  pq::TypedColumnWriter<Physical>& column_;
  std::array<stored, batch_size> values_{};
  std::array<std::int16_t, batch_size> levels_{};
  arena converted_;
  text_buffer time_text_;
};

}  // namespace sluice::detail
