#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <sluice/scheme/csv/directives.hpp>
#include <sluice/sluice.hpp>

#include "sampled_rows.hpp"

// The separator, quoting, escapes and comments of a delimited file.
namespace declare {

/// The format of a text that has tabs and `\N` or an escaped line end, and only valid escapes.
inline sluice::dump_format guess_dump_format(std::string_view text) {
  using enum sluice::dump_format;
  bool is_dump = false;
  bool is_mysql = false;
  for (std::size_t offset = text.find('\\'); offset < text.size() - 1 && !text.empty();
       offset = text.find('\\', offset + 2)) {
    char const escaped = text[offset + 1];
    if (!std::string_view("N\\bfnrtvZ0.\t\n").contains(escaped)) return none;
    is_mysql |= std::string_view("Z0\t\n").contains(escaped);
    is_dump |= escaped == 'N' || escaped == '\n';
  }
  if (!text.contains('\t') || !is_dump) return none;
  return is_mysql ? mysql : postgresql;
}

/// The mark that comments start with, if any: one of them must be a `#Fields:` directive, or of a
/// width that no other row has. Where `#` also starts what looks like data, the mark has a space
/// after it.
inline std::string guess_comment_mark(row_span rows) {
  std::set<std::size_t> widths;
  for (sampled_row const& row : rows) {
    if (!row.text.starts_with('#')) widths.insert(row.get_width());
  }
  auto const is_regular = [&](sampled_row const& row) {
    return widths.contains(row.get_width()) && !detail::parse_field_directive(row.text);
  };
  auto const is_like_data = [&](sampled_row const& row) {
    return row.text.starts_with('#') && !row.text.starts_with("# ") && is_regular(row);
  };
  std::string const mark = std::ranges::any_of(rows, is_like_data) ? "# " : "#";
  auto const is_irregular = [&](sampled_row const& row) {
    return row.text.starts_with(mark) && !is_regular(row);
  };
  return !widths.empty() && std::ranges::any_of(rows, is_irregular) ? mark : "";
}

/// Whether a field shows signs of the wrong syntax: another separator, or a quote that is not
/// undone.
inline bool looks_unsplit(std::string_view raw_field, detail::syntax const& rules) {
  if (rules.trim) raw_field = detail::trimmed(raw_field);
  if (detail::is_quoted(raw_field, rules)) return false;
  raw_field = detail::trimmed(raw_field);
  return raw_field.find_first_of(";\t|") != std::string_view::npos || raw_field.starts_with('"') ||
         (raw_field.size() > 1 && raw_field.starts_with('\'') && raw_field.ends_with('\''));
}

struct syntax_candidate {
  detail::syntax rules;
  /// Whether it gives several columns, the lines in rows of about the usual width, and
  /// the share of their values that look split.
  std::tuple<bool, std::size_t, double> score{};
};

inline syntax_candidate score_syntax(std::string_view text, bool is_whole, detail::syntax rules) {
  auto all_rows = sample_rows(text, is_whole, rules, SIZE_MAX);
  rules.comment = guess_comment_mark(all_rows);
  if (!rules.comment.empty()) all_rows = sample_rows(text, is_whole, rules, SIZE_MAX);
  if (all_rows.empty()) return {rules};
  row_span const rows = drop_settings(all_rows);
  std::size_t const width = find_usual_width(rows);
  std::size_t line_count = all_rows.size() - rows.size();
  double field_count = 0;
  double split_count = 0;
  for (sampled_row const& row : rows) {
    // A header may lack a trailing separator, or the name of an index.
    std::size_t const min_width = &row == rows.data() && width > 2 ? width - 1 : width;
    if (row.get_width() < min_width || row.get_extent() > width) continue;
    std::string_view const record = row.text.substr(0, row.text.find_last_not_of("\r\n") + 1);
    line_count += 1 + detail::count_lines(record);
    for (std::string_view const raw_field : row.raw_fields) {
      ++field_count;
      split_count += looks_unsplit(raw_field, rules) ? 0 : 1;
    }
  }
  // Any text has spaces, so they count only between numbers.
  bool const is_plausible =
      rules.separator != " " || (line_count == all_rows.size() &&
                                 std::ranges::count_if(rows.back().values, is_value_like) >= 2);
  if (!is_plausible) return {rules};
  return {rules, {width > 1, line_count, split_count / field_count}};
}

/// The variants of one separator that `text` gives reason to try, the standard one first.
inline std::vector<detail::syntax> list_syntaxes(std::string_view text, char separator) {
  std::vector<detail::syntax> variants{{.separator = {separator}, .quote = '"'}};
  auto const add_variant = [&]() -> detail::syntax& {
    return variants.emplace_back(variants.front());
  };
  if (separator != ' ' && text.contains(std::string{separator, ' ', '"'}))
    add_variant().trim = true;
  if (text.contains("\\\"")) add_variant().escape = '\\';
  if (text.contains('\'')) add_variant().quote = '\'';
  if (text.contains("\\'"))
    variants.push_back({.separator = {separator}, .quote = '\'', .escape = '\\'});
  if (text.contains('"')) add_variant().quote.reset();
  return variants;
}

/// The syntax with the best score, and the first of several.
inline detail::syntax guess_syntax(std::string_view text, bool is_whole,
                                   std::string_view separators) {
  constexpr std::size_t max_scored_bytes = 256 << 10;
  if (std::size_t const end = text.find('\n', max_scored_bytes); end != std::string_view::npos) {
    text = text.substr(0, end + 1);
    is_whole = false;
  }
  syntax_candidate best{list_syntaxes({}, separators[0])[0]};
  for (char const separator : separators) {
    if (separator == ' ' && std::get<0>(best.score)) continue;
    for (detail::syntax const& rules : list_syntaxes(text, separator)) {
      if (auto candidate = score_syntax(text, is_whole, rules); candidate.score > best.score)
        best = std::move(candidate);
    }
  }
  return best.rules;
}

}  // namespace declare
