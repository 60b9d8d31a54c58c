#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/execution/run_report.hpp>
#include <sluice/scheme/csv/column_binding.hpp>
#include <sluice/scheme/csv/directives.hpp>
#include <sluice/scheme/csv/header_search.hpp>
#include <sluice/scheme/csv/leading_rows.hpp>
#include <sluice/scheme/csv/row_sample.hpp>
#include <sluice/scheme/csv/table_head.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

/// One attempt to read a head. Each step consumes some of the text, or finds that it needs more.
class table_head_reader {
 public:
  table_head_reader(table_layout& layout, text_morsel const& top, bool is_all, scanner const& model)
      : layout_(layout),
        options_(layout.policy.options),
        top_(top),
        is_all_(is_all),
        model_(model),
        separators_(layout.policy.separators) {}

  std::optional<file_head> read() {
    read_separator_directive();
    skip_lines();
    bool const has_header = layout_.policy.binding != column_binding::by_position;
    if (has_header && !needs_more_) read_field_directive();
    if (has_header && !needs_more_ && !layout_.has_field_directive) read_header();
    if (!needs_more_) read_first_rows(has_header);
    head_.counts.records_read = head_.counts.rows_skipped;
    return needs_more_ ? std::nullopt : std::optional(head_);
  }

 private:
  /// The line at `offset`, without its line end. Advances `offset` past it.
  std::string_view read_line(std::size_t& offset) {
    std::string_view const rest = top_.text.substr(offset);
    std::size_t const size = rest.find('\n');
    needs_more_ |= size == std::string_view::npos && !is_all_;
    offset += size == std::string_view::npos ? rest.size() : size + 1;
    return without_trailing_returns(rest.substr(0, size));
  }

  [[nodiscard]] text_morsel get_rest() const {
    return {top_.origin, top_.text.substr(head_.bytes), top_.offset + head_.bytes,
            count_lines(top_.text.substr(0, head_.bytes))};
  }

  void advance_to(leading_rows::position position) {
    head_.bytes += position.offset;
    head_.counts.count_skipped(skip_reason::blank, position.blank_count);
    head_.counts.count_skipped(skip_reason::comment, position.comment_count);
  }

  void read_separator_directive() {
    constexpr std::size_t max_directive_bytes = 16;
    if (layout_.policy.is_dump() || (top_.text.size() > max_directive_bytes &&
                                     !top_.text.substr(0, max_directive_bytes).contains('\n')))
      return;
    std::size_t end = 0;
    std::string_view const line = read_line(end);
    auto const separator = parse_separator_directive(line);
    if (!separator || separator == layout_.rules.quote) return;
    if (layout_.policy.binding == column_binding::by_position &&
        split_record(line, layout_.rules).size() == layout_.row_width)
      return;
    if (!options_.separator.is_given()) layout_.rules.separator = *separator;
    separators_ = {};
    min_skipped_lines_ = 1;
  }

  void skip_lines() {
    std::size_t line_count = 0;
    for (; line_count < std::max(options_.skip_rows, min_skipped_lines_) && !needs_more_ &&
           (head_.bytes < top_.text.size() || !is_all_);
         ++line_count)
      read_line(head_.bytes);
    head_.counts.count_skipped(skip_reason::title, line_count);
  }

  /// Takes the names from the last `#Fields:` among the lines that start with `#`, unless a header
  /// follows them that does not just repeat it.
  void read_field_directive() {
    if (layout_.policy.binding != column_binding::by_name || layout_.policy.is_dump()) return;
    leading_comments comments = read_leading_comments(top_.text.substr(head_.bytes));
    directive_ = std::move(comments.directive);
    std::size_t offset = head_.bytes + comments.size;
    if (!directive_ && offset < top_.text.size()) return;
    std::string_view const line = read_line(offset);
    auto const& declared = layout_.policy.declared;
    if (needs_more_ || !directive_ || !find_missing_names(declared, directive_->names).empty())
      return;
    syntax rules = layout_.rules;
    if (char const separator = directive_->separator; !separators_.empty())
      rules.separator = separator == ' ' && line.contains('\t') ? '\t' : separator;
    std::vector<std::string_view> const names(directive_->names.begin(), directive_->names.end());
    header_matcher header(names, rules);
    std::vector<std::string_view> const raw_fields = split_record(line, rules);
    auto const match = header.compare(raw_fields, rules);
    bool const repeats_names = match == header_matcher::match::same;
    text_morsel const next{top_.origin, line};
    if (!repeats_names &&
        header_search({declared, layout_.rules, separators_, 1}, next, true, model_).find())
      return;

    layout_.rules.separator = rules.separator;
    if (layout_.rules.comment.empty()) layout_.rules.comment = "#";
    layout_.has_field_directive = true;
    // The scan then skips later copies of the line, or rejects it if it has another order.
    if (match != header_matcher::match::none) layout_.header = std::move(header);
    is_header_spaced_ = repeats_names && is_spaced_out(raw_fields);
    bind_columns(layout_, directive_->names, top_, top_.text.data() + head_.bytes);
    advance_to({.offset = repeats_names ? offset - head_.bytes : comments.size,
                .blank_count = comments.blank_count,
                .comment_count = comments.comment_count - 1});
    head_.counts.count_skipped(skip_reason::header, repeats_names ? 2 : 1);
  }

  void read_header() {
    bool const binds_names = layout_.policy.binding == column_binding::by_name;
    std::span<std::string_view const> declared;
    if (binds_names) declared = layout_.policy.declared;
    text_morsel const rest = get_rest();
    header_search search({declared, layout_.rules, separators_, options_.header_rows}, rest,
                         is_all_, model_);
    auto match = search.find();
    if (!match) {
      needs_more_ = search.needs_more();
      if (needs_more_) return;
      if (directive_) fail_missing_names(top_.origin->name, declared, directive_->names, {});
      auto const end = search.get_end_if_empty();
      if (!end) search.fail();
      advance_to(*end);
      return;
    }
    leading_rows::row const& last_row = match->reading[match->index + options_.header_rows - 1];
    layout_.rules.separator = match->reading.get_rules().separator;
    layout_.header = header_matcher(last_row.raw_fields, layout_.rules);
    if (binds_names) {
      char const* const position = match->reading[match->index].raw_fields[0].data();
      bind_columns(layout_, std::move(match->names), rest, position);
      for (std::size_t index = 0; index < match->index; ++index)
        reject_if_data(match->reading[index].raw_fields, rest, position);
    }
    is_header_spaced_ = is_spaced_out(last_row.raw_fields);
    advance_to(last_row.get_end());
    head_.counts.count_skipped(skip_reason::title, match->index);
    head_.counts.count_skipped(skip_reason::header, options_.header_rows);
  }

  [[nodiscard]] bool is_spaced_out(raw_record names) const {
    auto const is_spaced = [](std::string_view raw_field) { return raw_field.starts_with(' '); };
    return !separators_.empty() && names.size() > 1 && !is_spaced(names[0]) &&
           std::all_of(names.begin() + 1, names.end(), is_spaced);
  }

  /// A spreadsheet pads a title with separators: it is one phrase, in a table of three columns or
  /// more.
  [[nodiscard]] bool is_padded_title(raw_record row) const {
    return row.size() >= 3 && layout_.count_filled_fields(row) == 1 &&
           std::ranges::any_of(row, [&](std::string_view raw_field) {
             return std::ranges::any_of(raw_field, is_letter) &&
                    (row.size() > 3 || trimmed(raw_field).contains(' '));
           });
  }

  /// For a row above the header, which starts at `header_position`.
  void reject_if_data(raw_record row, text_morsel const& rest, char const* header_position) const {
    auto const name_count = static_cast<std::size_t>(std::ranges::count_if(
        layout_.names, [](std::string const& name) { return !name.empty(); }));
    bool const has_row_width =
        row.size() == layout_.header_width ||
        (options_.pad_short_rows && row.size() > 1 && row.size() < layout_.header_width);
    bool const may_be_data = has_row_width && layout_.parses_as_row(row) && !is_padded_title(row);
    if (layout_.count_filled_fields(row) < name_count && !may_be_data) return;
    fail_with<schema_error>(
        rest.get_error_details(row[0].data()),
        "{}: this row is above the header, but may be data. If it is, move it below the "
        "header. If it is a title, set .skip_rows = {}",
        rest.describe_location(row[0].data()), rest.get_line_number(header_position) - 1);
  }

  /// Runs `read` on the next rows. Its limit in bytes keeps the result independent of how much text
  /// there is, and leaves a record that is too long for the scan to report.
  void sample_rows(auto read) {
    std::size_t const max_bytes = std::min<std::size_t>(1 << 20, model_.record_limit());
    std::string_view const text = top_.text.substr(head_.bytes);
    bool const is_truncated = text.size() > max_bytes;
    leading_rows rows(text.substr(0, max_bytes), is_all_ && !is_truncated, layout_.rules,
                      model_.fresh());
    read(rows);
    needs_more_ |= rows.needs_more() && !is_truncated;
  }

  void read_first_rows(bool has_header) {
    if (std::size_t count = has_header ? options_.skip_after_header : 0; count != 0) {
      sample_rows([&](leading_rows& rows) {
        if (!rows.has_row(count - 1)) count = rows.get_row_count();
        if (count != 0) advance_to(rows[count - 1].get_end());
        head_.counts.count_skipped(skip_reason::header, count);
      });
    }
    if (options_.ends_at_blank_row) {
      sample_rows([&](leading_rows& rows) {
        advance_to(rows.has_row(0) ? rows[0].begin : rows.get_position());
      });
    }
    if (is_header_spaced_) {
      // A quoted field may have been split at a separator inside it, so the second field has to do.
      sample_rows([&](leading_rows& rows) {
        layout_.rules.trim |= rows.has_row(0) && rows[0].raw_fields.size() > 1 &&
                              rows[0].raw_fields[1].starts_with(' ');
      });
    }
    sample_rows([&](leading_rows& rows) { learn_from_first_rows(layout_, rows, get_rest()); });
  }

  table_layout& layout_;
  dialect const& options_;
  text_morsel const& top_;
  bool is_all_;
  scanner const& model_;
  std::string_view separators_;
  file_head head_;
  std::size_t min_skipped_lines_ = 0;
  std::optional<field_directive> directive_;
  bool is_header_spaced_ = false;
  bool needs_more_ = false;
};

SLUICE_INLINE std::optional<file_head> read_table_head(table_layout& layout, text_morsel const& top,
                                                       bool is_all, scanner const& model) {
  table_layout completed = layout;
  auto head = table_head_reader(completed, top, is_all, model).read();
  if (head) {
    layout = std::move(completed);
  } else if (top.text.size() > 2 * model.record_limit()) {
    fail_with<schema_error>({top.origin->name}, "{}: there is no header in its first {} bytes",
                            top.origin->name, top.text.size());
  }
  return head;
}

}  // namespace sluice::detail
