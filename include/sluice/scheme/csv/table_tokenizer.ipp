#pragma once

#include <utility>

#include <sluice/scheme/column_matching.hpp>
#include <sluice/scheme/csv/dialect.hpp>
#include <sluice/scheme/csv/directives.hpp>
#include <sluice/scheme/csv/dump_escapes.hpp>
#include <sluice/scheme/csv/header.hpp>
#include <sluice/scheme/csv/table_tokenizer.hpp>
#include <sluice/scheme/text/fixed_column_tokenizer.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void table_tokenizer::tokenize(record_loop& records, record& next,
                                             std::span<std::uint32_t const> ends,
                                             raw_batch batch) const {
  split_records(records, next, ends, batch);
  if (!file_->policy.is_quote_declared()) reject_merged_rows(records.current_block(), ends, batch);
}

inline void table_tokenizer::split_records(record_loop& records, record& next,
                                           std::span<std::uint32_t const> ends,
                                           raw_batch batch) const {
  syntax const& rules = file_->rules;
  bool const has_returns = records.current_block().has_returns;
  if (!run_with(set_,
                split_fixed_columns{records.current_block(), next.separators, ends, rules.columns,
                                    width(), min_record_size(), column_indices_, batch.fields}) ||
      !are_plain_rows(next, ends, has_returns)) {
    split_individually(records, next, ends, batch);
    return;
  }
  std::size_t const separator_count = rules.columns - 1;
  header_matcher const& header = file_->header;
  char const* const text = next.text;
  for (std::size_t row = header.names().empty() ? ends.size() : 0; row < ends.size(); ++row) {
    std::uint32_t const begin = *(ends.data() + row - 1) + 1;
    if (!header.may_start_record(text + begin)) [[likely]] {
      continue;
    }
    record line{text, begin, 0, next.separators + row * separator_count};
    if (!header.may_start({text + begin, *line.separators - begin})) continue;
    line.end_at(ends[row], has_returns);
    set_irregular(row, line, records.context().counts, batch);
  }
  next.skip_records(ends, separator_count);
}

inline bool table_tokenizer::are_plain_rows(record first, std::span<std::uint32_t const> ends,
                                            bool has_returns) const {
  syntax const& rules = file_->rules;
  bool is_plain = true;
  if (!rules.comment.empty()) {
    char const mark = rules.comment[0];
    for (std::uint32_t const end : std::span(ends.data() - 1, ends.size()))
      is_plain &= first.text[end + 1] != mark;
  }
  if (std::size_t const trailing_size = get_trailing_count() * width(); trailing_size != 0) {
    std::uint32_t const* const last_value_ends = first.separators + file_->header_width - 1;
    std::size_t const stride = rules.columns - 1;
    for (std::size_t row = 0; row < ends.size(); ++row) {
      first.end_at(ends[row], has_returns);
      is_plain &= last_value_ends[row * stride] + trailing_size == first.end;
    }
  }
  return is_plain;
}

inline void table_tokenizer::reject_merged_rows(block const& scanned,
                                                std::span<std::uint32_t const> ends,
                                                raw_batch batch) const {
  auto const get_begin = [&](std::size_t row) -> std::uint32_t {
    return *(ends.data() + row - 1) + 1;
  };
  std::size_t row = 0;
  for (std::uint32_t next_offset = get_begin(0); std::uint32_t const offset : scanned.quoted_ends) {
    if (offset < next_offset) continue;
    if (offset > ends.back()) return;
    while (ends[row] < offset) ++row;
    next_offset = ends[row];
    std::string_view const text(scanned.text + get_begin(row), scanned.text + ends[row]);
    if (batch.rejected.has(row) || !is_merged_rows(text)) continue;
    row_error error_slot;
    error_slot.set_reason(format_message(
        "a quoted field spans lines that are each a complete row, in {}. If quotes are plain "
        "text in this file, set .quote = \"\"; if not, set .quote = '\"'",
        excerpt(text)));
    batch.reject(row, std::move(error_slot));
  }
}

inline bool table_tokenizer::is_merged_rows(std::string_view text) const {
  syntax const& rules = file_->rules;
  bool const is_csv = file_->policy.is_csv;
  // The last line and the first rule out most records.
  if (rules.columns < 2 ||
      count_separators(text.substr(get_whole_lines_size(text))) != rules.columns - 1 ||
      count_separators(text.substr(0, text.find('\n'))) != rules.columns - 1)
    return false;
  if (is_csv && !file_->policy.has_typed_field() && (rules.separator != "\t" || rules.columns < 3))
    return false;
  auto const lines = split_at_separators(text, "\n");
  return std::all_of(lines.begin(), lines.end(), [&](std::string_view line) {
    auto const raw_fields = split_at_separators(without_trailing_returns(line), rules.separator);
    return without_trailing_returns(line).empty() ||
           (raw_fields.size() == rules.columns && (!is_csv || file_->parses_as_row(raw_fields)));
  });
}

inline std::size_t table_tokenizer::count_separators(std::string_view line) const {
  std::string_view const separator = file_->rules.separator;
  if (separator.size() == 1) return count_bytes(line, separator[0]);
  std::size_t count = 0;
  for (std::size_t offset = line.find(separator); offset != std::string_view::npos;
       offset = line.find(separator, offset + separator.size()))
    ++count;
  return count;
}

inline void table_tokenizer::split_individually(record_loop& records, record& next,
                                                std::span<std::uint32_t const> ends,
                                                raw_batch batch) const {
  syntax const& rules = file_->rules;
  std::uint32_t const separator_size = width();
  std::size_t const min_size = min_record_size();
  auto const last = static_cast<std::ptrdiff_t>(rules.columns) - 1;
  // A single column may be blank with one space, and a comment may look like any row.
  bool const needs_a_look = last == 0 || !rules.comment.empty();
  auto const may_be_skipped = [&](char first) {
    return is_space(first) || first == '\xC2' || first == '\\' || first == rules.comment[0];
  };
  auto const trailing_count = static_cast<std::ptrdiff_t>(get_trailing_count());
  record line = next;
  for (std::size_t row = 0; row < ends.size(); ++row) {
    line.end_at(ends[row], records.current_block().has_returns);
    if (line.separators[last - 1] + separator_size <= line.end &&
        line.separators[last] >= line.end && line.end - line.begin >= min_size &&
        (trailing_count == 0 ||
         line.separators[last - trailing_count] + trailing_count * separator_size ==
             static_cast<std::ptrdiff_t>(line.end)) &&
        !file_->header.may_start(get_field(line, 0, separator_size)) &&
        !(needs_a_look && may_be_skipped(line.text[line.begin]))) [[likely]] {
      batch.set(row, [&](std::size_t field) {
        return get_field(line, column_indices_[field], separator_size);
      });
      line.separators += last;
    } else {
      set_irregular(row, {line}, records.context().counts, batch);
      line.skip_separators();
    }
    line.begin = ends[row] + 1;
  }
  next = line;
}

SLUICE_INLINE void table_tokenizer::set_irregular(std::size_t row, record line, run_report& counts,
                                                  raw_batch batch) const {
  std::size_t field_count = 1;
  while (line.separators[field_count - 1] < line.end) ++field_count;
  if (row_error error_slot; !validate_record(line, field_count, counts, error_slot)) {
    batch.reject(row, std::move(error_slot));
    return;
  }
  batch.set(row, [&](std::size_t field) {
    return column_indices_[field] < field_count ? get_field(line, column_indices_[field], width())
                                                : line.line().substr(0, 0);
  });
}

inline bool table_tokenizer::validate_record(record line, std::size_t field_count,
                                             run_report& counts, row_error& error_slot) const {
  syntax const& rules = file_->rules;
  std::string_view const text = line.line();
  if (file_->policy.options.dump == dump_format::postgresql && text == end_of_copy) {
    error_slot.set_reason("there is text after the end-of-data marker");
    return false;
  }
  if (is_blank(text, rules.separator)) {
    bool const has_only_separators = text.size() == (field_count - 1) * width();
    if (reads_empty_rows() &&
        (field_count == file_->header_width || field_count == file_->row_width) &&
        (has_only_separators || file_->policy.is_dump()))
      return true;
    counts.count_skipped(skip_reason::blank);
    return false;
  }
  if (rules.is_comment(text)) {
    consume_comment(text, counts, error_slot);
    return false;
  }
  if (field_count == file_->header.names().size() &&
      consume_repeated_header(line, counts, error_slot))
    return false;
  // The commonest cases need no list of fields.
  if (field_count <= file_->header_width &&
      (field_count == file_->row_width || file_->policy.options.pad_short_rows))
    return true;
  if (file_->has_row_width(split_raw_fields(line, width()))) return true;
  error_slot.set_reason(
      format_message("expected {} columns separated by {}{}, but found {} in {}",
                     std::min(file_->header_width, file_->row_width), excerpt(rules.separator),
                     get_trailing_count() == 0 ? "" : " and followed by empty fields", field_count,
                     excerpt(text)));
  return false;
}

inline void table_tokenizer::consume_comment(std::string_view line, run_report& counts,
                                             row_error& error_slot) const {
  auto const directive = file_->has_field_directive ? parse_field_directive(line) : std::nullopt;
  if (!directive || directive->names == file_->names) {
    counts.count_skipped(directive ? skip_reason::repeated_header : skip_reason::comment);
    return;
  }
  error_slot.set_fatal_reason(format_message(
      "the #Fields directive changes the columns to {}. Split the file at this line, and read the "
      "parts as separate files",
      format_names(directive->names)));
}

inline bool table_tokenizer::consume_repeated_header(record line, run_report& counts,
                                                     row_error& error_slot) const {
  repeated_header const policy = file_->policy.options.repeated_headers;
  auto const raw_fields = split_raw_fields(line, width());
  auto const match = file_->header.compare(raw_fields, file_->rules);
  if (match == header_matcher::match::none || policy == repeated_header::data) return false;
  if (match == header_matcher::match::reordered) {
    error_slot.set_fatal_reason(
        "the header comes again with its columns in another order. Read the parts as separate "
        "files or, if this row is data, set .repeated_headers = repeated_header::data");
  } else if (policy == repeated_header::skip || !file_->parses_as_row(raw_fields)) {
    counts.count_skipped(skip_reason::repeated_header);
  } else if (raw_fields.size() == 1) {
    return false;
  } else {
    error_slot.set_reason(
        format_message("the row {} equals the header, and may be data. Set .repeated_headers to "
                       "repeated_header::skip or repeated_header::data",
                       excerpt(line.line())));
  }
  return true;
}

}  // namespace sluice::detail
