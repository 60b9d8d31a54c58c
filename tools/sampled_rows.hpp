#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/scheme/csv/leading_rows.hpp>
#include <sluice/sluice.hpp>

#include "column_guess.hpp"

// The records of a delimited file before its table is known, and tests of what they look like.
namespace declare {

inline bool is_null_like(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos ||
         std::ranges::contains(null_spellings, text);
}

/// Whether `text` looks like a number, an amount, a date, a time or a Boolean, and not like a name.
inline bool is_value_like(std::string_view text) {
  if (detail::equal_ignoring_case(text, "true") || detail::equal_ignoring_case(text, "false"))
    return true;
  if (std::ranges::none_of(text, detail::is_digit)) return false;
  if (sluice::value_traits<double>::parse(text) || sluice::value_traits<sluice::date>::parse(text))
    return true;
  if (text.ends_with(" AM") || text.ends_with(" PM")) text.remove_suffix(3);
  while (!text.empty()) {
    auto const consume = [&](std::string_view part) { return detail::consume(text, part); };
    bool const is_time_letter =
        (text[0] == 'T' && text.contains(':') && text.size() > 5) || (text == "Z");
    if (detail::is_digit(text[0]) || std::string_view(" +-.,:/()%'").contains(text[0]) ||
        is_time_letter) {
      text.remove_prefix(1);
    } else if (!std::ranges::any_of(detail::currency_signs, consume) && !consume("\u00A0") &&
               !consume("\u202F") && !consume("−")) {
      return false;
    }
  }
  return true;
}

struct sampled_row {
  std::vector<std::string_view> raw_fields;
  std::vector<std::string> values;  ///< Without quotes, or spaces around them.
  std::string_view text;            ///< With its line end.
  bool follows_blank_row;
  bool has_spaced_word;  ///< A separator is followed by a space and a word, as in a sentence.

  [[nodiscard]] std::size_t get_width() const { return values.size(); }
  /// The fields up to the last that is not empty.
  [[nodiscard]] std::size_t get_extent() const {
    auto const last =
        std::ranges::find_if(values.rbegin(), values.rend(), [](std::string_view value) {
          return value.find_first_not_of(" \r\n") != std::string_view::npos;
        });
    return static_cast<std::size_t>(values.rend() - last);
  }
  [[nodiscard]] std::size_t count_filled() const {
    return values.size() - static_cast<std::size_t>(std::ranges::count(values, ""));
  }
  [[nodiscard]] bool has_value() const { return std::ranges::any_of(values, is_value_like); }
};

using row_span = std::span<sampled_row const>;

/// Up to `max_rows` rows of padded `text`. It stops at an invalid record.
inline std::vector<sampled_row> sample_rows(std::string_view text, bool is_whole,
                                            detail::syntax const& rules, std::size_t max_rows) {
  detail::leading_rows reading(text, is_whole, rules, detail::scanner(text.size() + 1));
  std::vector<sampled_row> rows;
  for (std::size_t index = 0; index < max_rows && reading.has_row(index); ++index) {
    auto const& row = reading[index];
    rows.push_back({row.raw_fields, reading.get_values(index),
                    text.substr(row.begin.offset, row.end - row.begin.offset),
                    index > 0 && row.begin.blank_count > reading[index - 1].begin.blank_count,
                    std::any_of(row.raw_fields.begin() + 1, row.raw_fields.end(),
                                [](std::string_view raw_field) {
                                  return raw_field.size() > 1 && raw_field[0] == ' ' &&
                                         raw_field[1] != ' ';
                                })});
  }
  return rows;
}

/// `rows` without the titles and `name,value` settings above a header that is wider than they are.
inline row_span drop_settings(row_span rows) {
  std::size_t max_extent = 0;
  for (std::size_t index = 0; index + 1 < rows.size() && max_extent <= 2; ++index) {
    row_span const below = rows.subspan(index + 1);
    auto const is_wider = [max_extent](sampled_row const& row) {
      return row.get_extent() > max_extent;
    };
    if (index > 0 && is_wider(rows[index]) && !rows[index].has_value() &&
        (!rows[index].has_spaced_word || below[0].has_spaced_word) &&
        rows[index].get_extent() <= below[0].get_width() &&
        2 * std::ranges::count_if(below, is_wider) > std::ssize(below) &&
        !rows[index].values[0].empty() &&
        (max_extent == 1 || std::ranges::any_of(below, &sampled_row::has_value)))
      return rows.subspan(index);
    max_extent = std::max(max_extent, rows[index].get_extent());
  }
  return rows;
}

/// The commonest width, and the largest of several.
inline std::size_t find_usual_width(row_span rows) {
  std::map<std::size_t, std::size_t, std::greater<>> row_counts;
  for (sampled_row const& row : rows) ++row_counts[row.get_width()];
  return std::ranges::max_element(row_counts, {}, [](auto const& entry) { return entry.second; })
      ->first;
}

}  // namespace declare
