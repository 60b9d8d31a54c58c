#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <parquet/file_reader.h>
#include <ratio>
#include <string_view>

#include <sluice/scheme/json/json_values.hpp>
#include <sluice/scheme/parquet/arrow_column.hpp>
#include <sluice/scheme/parquet/value_converter.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/datetime/time_of_day.hpp>
#include <sluice/value/number/decimal_text.hpp>

namespace sluice::detail {

/// A field type that holds each value of `column` that can be printed.
inline column_type get_lossless_type(column_type const& column) {
  using enum column_type::family;
  using namespace std::chrono_literals;
  constexpr int128 min_day = std::chrono::sys_days(0y / 1 / 1).time_since_epoch().count();
  constexpr int128 end_day = std::chrono::sys_days(10'000y / 1 / 1).time_since_epoch().count();
  switch (column.kind) {
    case text:
    case real: return {column.kind};
    case date: return {date, {}, 128, 1, 1, min_day, end_day - 1};
    case time: return {time, {}, 128, std::nano::den, 1, 0, nanoseconds_per_day - 1};
    case timestamp:
      return {timestamp,
              {},
              128,
              std::nano::den,
              1,
              min_day * nanoseconds_per_day,
              end_day * nanoseconds_per_day - 1};
    default: return {column.kind, {}, 128, column.per_unit, 1, -max_wide_units, max_wide_units};
  }
}

/// One leaf of a list, a slot at a time.
class slot_reader {
 public:
  /// The field of `leaf` has its `get_lossless_type`.
  slot_reader(pq::RowGroupReader& group, bound_leaf const& leaf)
      : leaf_(leaf),
        cursor_(open_leaf(group, leaf)),
        slot_count_(
            static_cast<std::uint64_t>(group.metadata()->ColumnChunk(leaf.index)->num_values())) {}

  /// The levels of the current slot. After the last one, the repetition level is 0.
  int get_definition_level() { return cursor_->definition_levels[load_slot()]; }
  int get_repetition_level() {
    return slot_ >= slot_count_ ? 0 : cursor_->repetition_levels[load_slot()];
  }

  void advance() { ++slot_; }

  /// Writes the current slot's value as JSON, and returns its state.
  column_batch::state write_value(text_buffer& out) {
    using enum column_type::family;
    std::size_t const index = load_slot();
    if (auto const state = batch_.get_state(index); state != column_batch::valid) return state;
    if (leaf_.field.kind == text) {
      writer_.write(batch_.get_value<std::string_view>(index), out);
    } else if (leaf_.field.kind == real) {
      auto const value = batch_.get_value<double>(index);
      leaf_.type.bits == 32 ? writer_.write(static_cast<float>(value), out)
                            : writer_.write(value, out);
    } else {
      write_count(batch_.get_value<int128>(index), out);
    }
    return column_batch::valid;
  }

 private:
  /// Returns the index of the current slot in `batch_`.
  std::size_t load_slot() {
    if (slot_ - batch_begin_ >= batch_.size) {
      batch_begin_ = slot_;
      cursor_->read(std::min(cursor_->seek(slot_), max_column_batch_rows), batch_);
    }
    return slot_ - batch_begin_;
  }

  void write_count(int128 count, text_buffer& out) {
    using std::chrono::days;
    auto const to_date = [](int128 day) {
      return sluice::date(std::chrono::sys_days(days(static_cast<std::int64_t>(day))));
    };
    auto const to_time = [](int128 nanoseconds) {
      return time_of_day(std::chrono::nanoseconds(static_cast<std::int64_t>(nanoseconds)));
    };
    switch (leaf_.field.kind) {
      case column_type::family::boolean: writer_.write(count != 0, out); break;
      case column_type::family::date: writer_.write(to_date(count), out); break;
      case column_type::family::time: writer_.write(to_time(count), out); break;
      case column_type::family::timestamp: {
        int128 const day = count / nanoseconds_per_day - (count % nanoseconds_per_day < 0 ? 1 : 0);
        out.push_back('"');
        value_traits<sluice::date>::print(to_date(day), out);
        out.push_back(' ');
        value_traits<time_of_day>::print(to_time(count - day * nanoseconds_per_day), out);
        out.push_back('"');
        break;
      }
      case column_type::family::decimal:
        print_wide_units(count, get_scale(leaf_.field), out);
        break;
      default: print_wide_units(count, 0, out);
    }
  }

  bound_leaf const& leaf_;
  std::unique_ptr<leaf_cursor> cursor_;
  std::uint64_t slot_count_;
  std::uint64_t slot_ = 0;
  std::uint64_t batch_begin_ = 0;
  column_batch batch_;
  json_value_writer writer_;
};

}  // namespace sluice::detail
