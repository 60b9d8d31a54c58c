#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/execution/run_report.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/scheme/text/column_conversion.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/split_layout.hpp>
#include <sluice/support/instruction_sets.hpp>
#include <sluice/support/row_error.hpp>

namespace sluice::detail {

/// Splits lines into a fixed number of fields, as `split` does.
class line_tokenizer {
 public:
  line_tokenizer(std::string separator, split_layout layout);
  line_tokenizer(line_tokenizer const& other);
  ~line_tokenizer();

  [[nodiscard]] std::string const& separator() const { return separator_; }
  std::string_view operator[](std::size_t column) const { return raw_fields_[column]; }

  /// Any one line. Returns false for one that is blank, and counted as skipped, or that gets a row
  /// error.
  bool tokenize(std::string_view line, run_report& counts, row_error& error_slot);

  /// A batch of lines, at the separators that the scanner has found. `column_indices` has the
  /// column of each field.
  void tokenize(record_loop& records, record& next, std::span<std::uint32_t const> ends,
                std::span<std::size_t const> column_indices, raw_batch batch);

 private:
  /// For a line that lacks a field, or that may be blank.
  void set_irregular(std::size_t row, std::string_view line, run_report& counts,
                     std::span<std::size_t const> column_indices, raw_batch batch);

  bool consume_field(std::string_view& rest, std::string_view& raw_field) const;

  std::string separator_;
  std::vector<std::string_view> raw_fields_;
  split_layout layout_;
  instruction_set set_ = get_widest_instruction_set();
};

}  // namespace sluice::detail
