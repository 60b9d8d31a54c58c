#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/execution/operator.hpp>
#include <sluice/scheme/columnar/column_batch.hpp>
#include <sluice/scheme/columnar/column_type.hpp>
#include <sluice/scheme/columnar/columnar_file.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/value/cell_reader.hpp>

namespace sluice::detail {

/// One live column of a scan.
struct column_reader {
  [[gnu::cold, gnu::noinline]] void report_invalid(std::size_t row, row_error& error_slot) const {
    column_batch::state const state = batch.get_state(row);
    error_slot.set_reason(
        format_message(
            "field {}{}", excerpt(field.name),
            state == column_batch::null
                ? " is null. If values may be missing, declare the field as std::optional"
            : state == column_batch::legacy_calendar
                ? " is in Spark's legacy Julian calendar. Write "
                  "the file again with the rebase mode CORRECTED"
            : field.type.kind == column_type::family::text
                ? ": the text is not UTF-8"
                : ": the value would be changed as " + field.type.name +
                      ". Declare a wider or a finer type"),
        field.name);
  }

  [[nodiscard]] bool accepts(column_batch::state state) const {
    return state == column_batch::valid || (state == column_batch::null && field.is_nullable);
  }

  column_field field;
  std::size_t field_index;  ///< Among the declared fields.
  cell_reader parser{field.name, {}};
  std::unique_ptr<column_cursor> cursor{};
  column_batch batch{};
  bool is_loaded = false;
  bool is_decoded = false;
};

/// Reads the live columns of a batch of rows, each when it is first needed, and keeps the
/// *selection*: the rows that no filter has dropped and no invalid value has rejected.
class batch_loader {
 public:
  struct rejected_row {
    std::uint16_t row;
    std::size_t column;  ///< That has the invalid value.
  };

  /// Closes the cursors of the previous row group.
  void begin_group() {
    for (column_reader& column : columns) column.cursor.reset();
    ++group_count_;
  }

  /// Changes whenever the dictionaries do, and is never 0 in a row group.
  [[nodiscard]] std::uint64_t get_dictionary_version() const { return group_count_; }

  /// Selects the first rows of `rows`, up to the end of a page of any column. Returns their count.
  [[gnu::noinline]] std::size_t begin_batch(columnar_morsel const& morsel, row_range rows) {
    row_count_ = std::min<std::uint64_t>(rows.end - rows.begin, max_column_batch_rows);
    for (column_reader& column : columns) {
      if (!column.cursor)
        column.cursor = morsel.file->open_column(morsel.group, column.field_index);
      row_count_ = std::min(row_count_, column.cursor->seek(rows.begin));
      column.is_loaded = column.is_decoded = false;
    }
    selection_ = {all_rows.data(), row_count_};
    rejected_.clear();
    return row_count_;
  }

  [[nodiscard]] std::span<std::uint16_t const> get_selection() const { return selection_; }

  /// Keeps the selected rows for which `is_kept(row)`. The tests only set bits, so that none waits
  /// for a store whose address depends on an earlier one.
  [[gnu::always_inline]] void select_rows(auto is_kept) {
    std::size_t kept_count = 0;
    for (auto rest = selection_; !rest.empty();) {
      std::size_t const count = std::min<std::size_t>(rest.size(), 64);
      std::uint64_t bits = 0;
#pragma GCC unroll 4
      for (std::size_t index = count; index > 0; --index)
        bits = 2 * bits + is_kept(rest[index - 1]);
      kept_count = keep_rows(rest.data(), bits, kept_count);
      rest = rest.subspan(count);
    }
    selection_ = {kept_rows_.data(), kept_count};
  }

  /// Keeps the selected rows whose code in `batch` has a 1 in `mask`.
  [[gnu::noinline]] void select_codes(column_batch const& batch, std::uint8_t const* mask) {
    select_rows([mask, codes = batch.codes.data()](std::size_t row) { return mask[codes[row]]; });
  }

  /// Reads a column's values or codes, and rejects the selected rows where it is invalid.
  [[gnu::noinline]] column_batch const& load_column(std::size_t index) {
    column_reader& column = columns[index];
    if (std::exchange(column.is_loaded, true)) return column.batch;
    column.cursor->read(row_count_, column.batch);
    if (column.batch.has_errors || (column.batch.has_nulls && !column.field.is_nullable)) {
      select_rows([&](std::uint16_t row) {
        if (column.accepts(column.batch.get_state(row))) return true;
        rejected_.push_back({row, index});
        return false;
      });
    }
    return column.batch;
  }

  /// The same, and then sets the `values` and `states` of the selected rows from any codes.
  [[gnu::noinline]] void decode_column(std::size_t index) {
    column_reader& column = columns[index];
    column_batch& batch = column.batch;
    if (load_column(index).dictionary == nullptr || std::exchange(column.is_decoded, true)) return;
    if (get_value_width(column.field.type) == sizeof(std::int64_t)) {
      gather<std::int64_t>(batch, batch.dictionary->values, batch.prepare_storage());
    } else {
      gather<std::string_view>(batch, batch.dictionary->values, batch.prepare_storage());
    }
    if (!batch.has_nulls) return;
    batch.states.resize(row_count_);
    gather<column_batch::state>(batch,
                                reinterpret_cast<char const*>(batch.dictionary->states.data()),
                                reinterpret_cast<char*>(batch.states.data()));
  }

  /// One code for each selected row, from the loaded `key_columns`. Nothing unless their keys are
  /// few.
  [[gnu::noinline]] std::optional<key_codes> make_key_codes(
      std::span<std::size_t const> key_columns) {
    if (auto const codes = combine_codes(key_columns)) return codes;
    return key_columns.size() == 1 ? use_values_as_codes(key_columns[0]) : std::nullopt;
  }

  [[nodiscard]] std::size_t get_rejected_count() const { return rejected_.size(); }
  [[nodiscard]] bool has_rows() const { return !selection_.empty() || !rejected_.empty(); }

  /// Loads the remaining columns, and returns the rejected rows in order.
  [[gnu::noinline]] std::span<rejected_row const> complete_batch() {
    for (std::size_t index = 0; index < columns.size(); ++index) load_column(index);
    std::ranges::sort(rejected_, {}, &rejected_row::row);
    return rejected_;
  }

  std::vector<column_reader> columns;

 private:
  static constexpr auto all_rows = [] {
    std::array<std::uint16_t, max_column_batch_rows> rows{};
    std::ranges::iota(rows, std::uint16_t{0});
    return rows;
  }();

  /// Nothing unless each column has a dictionary, and their combinations are few.
  std::optional<key_codes> combine_codes(std::span<std::size_t const> key_columns) {
    constexpr std::size_t max_code_count = 1 << 15;
    std::uint32_t* const combined = key_codes_.data();
    key_codes result{nullptr, selection_.size(), 1, get_dictionary_version()};
    for (std::size_t const index : key_columns) {
      column_batch const& batch = columns[index].batch;
      if (batch.dictionary == nullptr) return std::nullopt;
      result.code_count *= batch.dictionary->size;
      if (result.code_count > max_code_count) return std::nullopt;
      if (result.codes == nullptr && selection_.size() == row_count_) {
        result.codes = batch.codes.data();
        continue;
      }
      auto const radix = static_cast<std::uint32_t>(batch.dictionary->size);
      for (std::size_t i = 0; i < selection_.size(); ++i)
        combined[i] =
            (result.codes != nullptr ? result.codes[i] * radix : 0) + batch.codes[selection_[i]];
      result.codes = combined;
    }
    return result;
  }

  /// Nothing unless the column's values are small integers, and none is null or negative.
  std::optional<key_codes> use_values_as_codes(std::size_t index) {
    constexpr std::uint64_t max_code_count = 1 << 18;
    column_batch const& batch = columns[index].batch;
    if (value_code_count_ > max_code_count || batch.has_nulls ||
        get_value_width(columns[index].field.type) != sizeof(std::uint64_t))
      return std::nullopt;
    decode_column(index);
    std::uint64_t all_bits = value_code_count_ - 1;
    char const* const values = batch.values;
    for (std::uint32_t* code = key_codes_.data(); std::size_t const row : selection_) {
      auto const value = load(values + row * sizeof(std::uint64_t));
      all_bits |= value;
      *code++ = static_cast<std::uint32_t>(value);
    }
    value_code_count_ = std::bit_ceil(std::min(all_bits, max_code_count) + 1);
    if (value_code_count_ > max_code_count) return std::nullopt;
    // Versions of dictionaries count up from 1, so these count down.
    return key_codes{key_codes_.data(), selection_.size(), value_code_count_,
                     0 - value_code_count_};
  }

  /// Appends `rows[i]` for each set bit `i` to `kept_count` kept rows, and returns their new count.
  std::size_t keep_rows(std::uint16_t const* rows, std::uint64_t bits, std::size_t kept_count) {
    for (; bits != 0; bits &= bits - 1) kept_rows_[kept_count++] = rows[std::countr_zero(bits)];
    return kept_count;
  }

  /// `T` only gives the size of an entry.
  template <class T>
  void gather(column_batch const& batch, char const* entries, char* output) const {
    auto const copy_entry = [=, codes = batch.codes.data()](std::size_t row) {
      std::memcpy(output + row * sizeof(T), entries + std::size_t{codes[row]} * sizeof(T),
                  sizeof(T));
    };
    if (std::size_t const count = row_count_; selection_.size() == count) {
#pragma GCC unroll 4
      for (std::size_t row = 0; row < count; ++row) copy_entry(row);
    } else {
      for (std::size_t const row : selection_) copy_entry(row);
    }
  }

  std::uint64_t group_count_ = 0;
  std::uint64_t value_code_count_ = 1;  ///< A power of two, which only grows.
  std::size_t row_count_ = 0;
  std::span<std::uint16_t const> selection_;
  std::array<std::uint16_t, max_column_batch_rows> kept_rows_{};
  std::vector<rejected_row> rejected_;
  std::array<std::uint32_t, max_column_batch_rows> key_codes_{};
};

}  // namespace sluice::detail
