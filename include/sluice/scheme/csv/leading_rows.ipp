#pragma once

#include <algorithm>
#include <utility>

#include <sluice/scheme/csv/header.hpp>
#include <sluice/scheme/csv/leading_rows.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE leading_rows::leading_rows(std::string_view text, bool is_all, syntax rules,
                                         scanner scan)
    : text_(is_all ? text : text.substr(0, get_whole_lines_size(text))),
      is_all_(is_all),
      rules_(std::move(rules)),
      scanner_(std::move(scan)) {}

SLUICE_INLINE bool leading_rows::has_row(std::size_t index) {
  while (index >= rows_.size()) {
    if (read_block(2 * index + 2)) continue;
    needs_more_ = !is_all_ && error_message_.empty();
    return false;
  }
  return true;
}

SLUICE_INLINE std::vector<std::string> leading_rows::get_values(std::size_t index) const {
  std::vector<std::string> values;
  for (std::string_view const raw_field : rows_[index].raw_fields)
    values.push_back(parse_column_name(raw_field, rules_));
  return values;
}

inline bool leading_rows::read_block(std::size_t max_rows) {
  std::size_t const start = position_.offset;
  if (start == text_.size() || !error_message_.empty()) return false;
  block const& scanned = scanner_.scan(text_.substr(start), rules_);
  if (scanned.ends.empty() || !scanned.error_message.empty()) {
    if (!scanned.ends.empty() || is_all_)
      error_message_ = scanned.ends.empty() ? unclosed_quote : scanned.error_message;
    return false;
  }
  record line{scanned.text, 0, 0, scanned.separators};
  for (std::uint32_t const line_end : scanned.ends) {
    // Only a line end that is escaped leaves a record open at the end of the text.
    if (rows_.size() == max_rows || (!is_all_ && start + line_end == text_.size())) break;
    line.end_at(line_end, true);
    std::size_t const end = std::min(start + line_end + 1, text_.size());
    if (is_blank(line.line(), rules_.separator)) {
      ++position_.blank_count;
    } else if (rules_.is_comment(line.line())) {
      ++position_.comment_count;
    } else {
      rows_.push_back({split_raw_fields(line, rules_.separator.size()), position_, end});
    }
    position_.offset = end;
    line.skip_separators();
    line.begin = line_end + 1;
  }
  return position_.offset != start;
}

}  // namespace sluice::detail
