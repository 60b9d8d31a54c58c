#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <sluice/execution/run_report.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/scheme/csv/footer.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/quotes.hpp>
#include <sluice/scheme/text/scanner.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

inline bool is_total_label(std::string_view text) {
  return std::any_of(total_labels.begin(), total_labels.end(),
                     [text](std::string_view label) { return equal_ignoring_case(text, label); });
}

/// Whether a row of unquoted `values` has a label for a total as its first value, and a digit after
/// it. Unless `accepts_bare_label`, it must also have an empty value, as a total leaves its text
/// columns.
inline bool is_total_row(std::span<std::string const> values, bool accepts_bare_label) {
  auto const is_empty = [](std::string const& value) { return value.empty(); };
  auto const label = std::find_if_not(values.begin(), values.end(), is_empty);
  if (label == values.end() || std::none_of(label + 1, values.end(), [](std::string const& value) {
        return std::any_of(value.begin(), value.end(), is_digit);
      }))
    return false;
  if (std::any_of(values.begin(), values.end(), is_empty)) return starts_with_total_label(*label);
  return accepts_bare_label &&
         is_total_label(std::string_view(*label).substr(0, label->find_last_not_of(": ") + 1));
}

SLUICE_INLINE bool is_total_record(std::span<std::string_view const> raw_fields,
                                   syntax const& rules, bool accepts_bare_label) {
  std::vector<std::string> values(raw_fields.size());
  std::transform(raw_fields.begin(), raw_fields.end(), values.begin(),
                 [&](std::string_view raw_field) { return parse_column_name(raw_field, rules); });
  return is_total_row(values, accepts_bare_label);
}

/// The last record of `text` that is neither blank nor a comment, without its line end.
inline std::optional<std::string_view> find_last_record(std::string_view text,
                                                        syntax const& rules) {
  while (!text.empty()) {
    if (text.ends_with('\n')) text.remove_suffix(1);
    std::size_t begin = get_whole_lines_size(text);
    // A last line without a quote cannot close a quoted field.
    if (rules.has_backslash_escapes || (rules.quote && text.substr(begin).contains(*rules.quote)))
      begin = get_whole_quoted_records_size(text, rules);
    std::string_view const record = without_trailing_returns(text.substr(begin));
    if (!is_blank(record, rules.separator) && !rules.is_comment(record)) return record;
    text = text.substr(0, begin);
  }
  return std::nullopt;
}

SLUICE_INLINE std::size_t find_last_rows(std::string_view text, std::size_t row_count,
                                         syntax const& rules) {
  for (; row_count > 0; --row_count) {
    auto const record = find_last_record(text, rules);
    if (!record) break;
    text = {text.data(), record->data()};
  }
  return text.size();
}

SLUICE_INLINE std::size_t find_total_row(std::string_view text, syntax const& rules,
                                         header_matcher const& header) {
  // The last line is cheaper to find than the last record, and nearly always decides it.
  auto const line =
      find_last_record(text, {.separator = rules.separator, .comment = rules.comment});
  if (!line) return text.size();
  auto const raw_fields = split_at_separators(*line, rules.separator);
  bool const has_header = !header.names().empty();
  // A sink marks such a row as data by quoting a label that needs no quotes.
  bool const is_marked = has_header && !header.starts_quoted() && is_quoted(raw_fields[0], rules) &&
                         raw_fields[0].back() == raw_fields[0].front();
  if (is_marked || !is_total_record(raw_fields, rules, has_header)) return text.size();
  std::size_t const offset = find_last_rows(text, 1, rules);
  return text.data() + offset == line->data() ? offset : text.size();
}

SLUICE_INLINE trailer find_last_notes(std::string_view text, table_layout const& layout) {
  constexpr std::size_t max_row_count = 20;
  syntax const& rules = layout.rules;
  auto const find_last_note = [&](syntax const& framing) {
    auto const record = find_last_record(text, framing);
    if (!record) return record;
    auto const raw_fields = split_record(*record, rules);
    return layout.is_note(raw_fields) || is_total_record(raw_fields, rules, true) ? record
                                                                                  : std::nullopt;
  };
  syntax const unquoted{.separator = rules.separator, .comment = rules.comment};
  std::size_t row_count = 0;
  // The last line is cheaper to find than the last record, and nearly always decides it.
  for (; row_count < max_row_count && find_last_note(unquoted); ++row_count) {
    auto const note = find_last_note(rules);
    if (!note) break;
    text = {text.data(), note->data()};
  }
  return {text.size(), row_count};
}

SLUICE_INLINE std::optional<std::size_t> find_table_end(std::string_view text, syntax const& rules,
                                                        dialect const& options, scanner scan) try {
  std::string_view const marker = options.end_marker.view();
  // Records are framed with no separators where no quote needs them.
  bool const has_quotes = rules.quote && text.contains(*rules.quote);
  syntax const framing =
      has_quotes ? rules : syntax{.has_backslash_escapes = rules.has_backslash_escapes};
  for (std::size_t offset = 0; offset < text.size();) {
    block const& scanned = scan.scan(text.substr(offset), framing);
    if (scanned.ends.empty()) break;
    record current{scanned.text, 0, 0, nullptr};
    for (std::uint32_t const end : scanned.ends) {
      current.end_at(end, scanned.has_returns);
      std::string_view const line = current.line();
      bool const may_be_blank =
          line.empty() || line[0] == rules.separator[0] || is_space(line[0]) || line[0] == '\xC2';
      if ((options.ends_at_blank_row && may_be_blank && is_blank(line, rules.separator)) ||
          (!marker.empty() &&
           line.substr(line.starts_with(rules.quote.value_or('\n')) ? 1 : 0).starts_with(marker)))
        return offset + current.begin;
      current.begin = end + 1;
    }
    offset += scanned.size;
  }
  return std::nullopt;
} catch (parse_error const&) {
  return std::nullopt;  // A record is too long, which the scan reports with its line.
}

SLUICE_INLINE void consume_footer(record_loop& records, syntax const& rules, bool is_declared) {
  worker_context& context = records.context();
  scanner scan = records.scanning().fresh();
  for (std::string_view rest = records.morsel().footer; !rest.empty();) {
    block const& scanned = scan.scan(rest, rules);
    if (scanned.ends.empty())
      fail_with<parse_error>({records.morsel().origin->name,
                              records.morsel().get_line_number(rest.data()),
                              {},
                              {},
                              true},
                             "{}: {}", records.morsel().describe_location(rest.data()),
                             unclosed_quote);
    record current{scanned.text, 0, 0, nullptr};
    for (std::uint32_t const end : scanned.ends) {
      current.end_at(end, true);
      ++context.counts.records_read;
      if (is_blank(current.line(), rules.separator)) {
        context.counts.count_skipped(skip_reason::blank);
      } else if (rules.is_comment(current.line())) {
        context.counts.count_skipped(skip_reason::comment);
      } else if (is_declared) {
        context.counts.count_skipped(skip_reason::footer);
      } else {
        records.with_record_context(current.line(), [&] {
          context.error_slot.set_reason(
              format_message("the last row, {}, is labelled as a total. To skip it, set "
                             ".footer_rows = 1; if it is data, set .footer_rows = 0",
                             excerpt(current.line())));
        });
      }
      current.begin = end + 1;
    }
    rest.remove_prefix(scanned.size);
  }
}

}  // namespace sluice::detail
