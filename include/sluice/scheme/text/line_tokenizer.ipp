#pragma once

#include <algorithm>
#include <utility>

#include <sluice/scheme/text/fixed_column_tokenizer.hpp>
#include <sluice/scheme/text/line_tokenizer.hpp>
#include <sluice/scheme/text/scanner.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE bool line_tokenizer::tokenize(std::string_view line, run_report& counts,
                                            row_error& error_slot) {
  std::string_view rest = separator_.empty() ? trimmed(line) : line;
  std::size_t field_count = 1;
  while (field_count < raw_fields_.size() && consume_field(rest, raw_fields_[field_count - 1]))
    ++field_count;
  raw_fields_.back() = rest;

  bool const is_row_of_nulls =
      layout_.all_nullable && field_count == raw_fields_.size() && rest.empty();
  if (!is_row_of_nulls && layout_.skips_blank_lines && is_blank(line, separator_)) {
    counts.count_skipped(skip_reason::blank);
    return false;
  }
  if (field_count < raw_fields_.size()) {
    error_slot.set_reason(
        format_message("expected {} fields separated by {}, but found {} in {}", raw_fields_.size(),
                       excerpt(separator_.empty() ? " " : separator_), field_count, excerpt(line)));
    return false;
  }
  std::string_view surplus_field;
  return layout_.validate_last == nullptr || !consume_field(rest, surplus_field) ||
         layout_.check_surplus(raw_fields_.back(), line, error_slot);
}

SLUICE_INLINE void line_tokenizer::tokenize(record_loop& records, record& next,
                                            std::span<std::uint32_t const> ends,
                                            std::span<std::size_t const> column_indices,
                                            raw_batch batch) {
  block const& scanned = records.current_block();
  auto const width = static_cast<std::uint32_t>(separator_.size());
  std::size_t const last = raw_fields_.size() - 1;
  auto const min_record_size = static_cast<std::uint32_t>(last * width + 1);
  if (width != 0 &&
      run_with(set_, split_fixed_columns{scanned, next.separators, ends, last + 1, width,
                                         min_record_size, column_indices, batch.fields})) {
    next.skip_records(ends, last);
    return;
  }
  record line = next;
  for (std::size_t row = 0; row < ends.size(); ++row) {
    line.end_at(ends[row], scanned.has_returns);
    if (last != 0 && line.separators[last - 1] < line.end &&
        line.separators[last - 1] - line.begin > (last - 1) * width &&
        (layout_.validate_last == nullptr || line.separators[last] >= line.end)) {
      batch.set(row, [&](std::size_t field) {
        std::size_t const column = column_indices[field];
        return std::string_view(
            line.text + (column == 0 ? line.begin : line.separators[column - 1] + width),
            line.text + (column == last ? line.end : line.separators[column]));
      });
      line.separators += last;
    } else {
      set_irregular(row, line.line(), records.context().counts, column_indices, batch);
    }
    line.skip_separators();
    line.begin = ends[row] + 1;
  }
  next = line;
}

SLUICE_INLINE void line_tokenizer::set_irregular(std::size_t row, std::string_view line,
                                                 run_report& counts,
                                                 std::span<std::size_t const> column_indices,
                                                 raw_batch batch) {
  if (row_error error_slot; !tokenize(line, counts, error_slot)) {
    batch.reject(row, std::move(error_slot));
    return;
  }
  batch.set(row, [&](std::size_t field) { return raw_fields_[column_indices[field]]; });
}

inline bool line_tokenizer::consume_field(std::string_view& rest,
                                          std::string_view& raw_field) const {
  if (separator_.empty()) {
    auto const* const end = std::find_if(rest.begin(), rest.end(), is_space);
    if (end == rest.end()) return false;
    raw_field = {rest.begin(), end};
    rest = {std::find_if_not(end, rest.end(), is_space), rest.end()};
  } else {
    std::size_t const end = rest.find(separator_);
    if (end == std::string_view::npos) return false;
    raw_field = rest.substr(0, end);
    rest.remove_prefix(end + separator_.size());
  }
  return true;
}

SLUICE_INLINE line_tokenizer::line_tokenizer(std::string separator, split_layout layout)
    : separator_(std::move(separator)),
      raw_fields_(layout.column_count),
      layout_(std::move(layout)) {}

SLUICE_DEFAULTED line_tokenizer::line_tokenizer(line_tokenizer const& other) = default;
SLUICE_DEFAULTED line_tokenizer::~line_tokenizer() = default;

}  // namespace sluice::detail
