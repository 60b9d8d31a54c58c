#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <sluice/execution/run_report.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/csv/table_layout.hpp>
#include <sluice/scheme/text/column_conversion.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/scanner.hpp>
#include <sluice/support/instruction_sets.hpp>
#include <sluice/support/row_error.hpp>

namespace sluice::detail {

/// Splits the records of delimited text into fields, and leaves out those that are no rows.
class table_tokenizer {
 public:
  /// `live` marks the declared fields that are used.
  table_tokenizer(std::span<std::size_t const> live, bool all_nullable)
      : live_(live), all_nullable_(all_nullable) {}

  /// Before each morsel.
  void start(table_layout const& file) {
    file_ = &file;
    column_indices_.clear();
    for (std::size_t const field : live_) column_indices_.push_back(file.column_indices[field]);
    for (std::size_t const column : file.other_indices) column_indices_.push_back(column);
  }

  void tokenize(record_loop& records, record& next, std::span<std::uint32_t const> ends,
                raw_batch batch) const;

 private:
  void split_records(record_loop& records, record& next, std::span<std::uint32_t const> ends,
                     raw_batch batch) const;

  /// In a file that knows no quoting, a quote at the start of one field and another at the end of a
  /// later one would merge the rows between them.
  void reject_merged_rows(block const& scanned, std::span<std::uint32_t const> ends,
                          raw_batch batch) const;

  /// Quoting is the convention in `csv`, so there the lines must also convert, or be tab-separated.
  [[nodiscard]] bool is_merged_rows(std::string_view text) const;

  [[nodiscard]] std::size_t count_separators(std::string_view line) const;
  [[nodiscard]] std::uint32_t width() const {
    return static_cast<std::uint32_t>(file_->rules.separator.size());
  }

  /// Whether a record of only separators is a row: of nulls or, in a dump, of empty text.
  [[nodiscard]] bool reads_empty_rows() const {
    return file_->policy.is_dump() ||
           (all_nullable_ && file_->header_width == file_->column_indices.size());
  }

  [[nodiscard]] std::uint32_t min_record_size() const {
    return static_cast<std::uint32_t>(file_->rules.columns - 1) * width() +
           (reads_empty_rows() ? 0 : 1);
  }

  /// The offsets around a record's own make this right for the first and the last field.
  static std::string_view get_field(record const& line, std::size_t column, std::uint32_t width) {
    std::uint32_t const* const after = line.separators + column;
    return {line.text + std::max<std::size_t>(after[-1] + width, line.begin),
            line.text + std::min<std::size_t>(*after, line.end)};
  }

  /// The fields at the end of a record of the usual width that must be empty.
  [[nodiscard]] std::size_t get_trailing_count() const {
    return file_->policy.options.ignore_extra_fields
               ? 0
               : file_->rules.columns - std::min(file_->rules.columns, file_->header_width);
  }

  /// Whether no record from `first` on, all of the usual width, is a comment or has a value in a
  /// trailing field.
  [[nodiscard]] bool are_plain_rows(record first, std::span<std::uint32_t const> ends,
                                    bool has_returns) const;

  void split_individually(record_loop& records, record& next, std::span<std::uint32_t const> ends,
                          raw_batch batch) const;

  /// For a record that the quick tests do not pass.
  void set_irregular(std::size_t row, record line, run_report& counts, raw_batch batch) const;

  /// Whether a record of `field_count` fields is a row. If not, it has been counted as skipped, or
  /// set as a row error.
  bool validate_record(record line, std::size_t field_count, run_report& counts,
                       row_error& error_slot) const;

  /// Counts a comment as skipped, unless it is a `#Fields:` directive that changes the columns.
  void consume_comment(std::string_view line, run_report& counts, row_error& error_slot) const;

  /// Returns true if the record repeats the header, and has been counted as skipped or noted as a
  /// error.
  bool consume_repeated_header(record line, run_report& counts, row_error& error_slot) const;

  std::span<std::size_t const> live_;
  bool all_nullable_;
  instruction_set set_ = get_widest_instruction_set();
  table_layout const* file_ = nullptr;
  std::vector<std::size_t> column_indices_;  ///< The column of each live field in that file.
};

}  // namespace sluice::detail
