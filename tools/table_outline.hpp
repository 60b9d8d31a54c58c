#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/scheme/csv/footer.hpp>

#include "sampled_rows.hpp"

namespace declare {

/// The parts of a delimited file, as consecutive ranges of its rows. Titles come before them.
struct table_outline {
  row_span header;
  row_span units;
  row_span body;
  row_span footer;
  row_span rest;  ///< Another table.
  std::size_t width = 0;
  bool is_header_certain = true;
  bool has_short_rows = false;
  bool has_long_rows = false;
};

/// Finds the outline from the columns whose values are mostly numbers or dates: a row with words in
/// those is no data.
class outline_finder {
 public:
  /// `rows` is not empty. Unless it `is_whole`, the file has more.
  outline_finder(row_span rows, bool is_whole)
      : rows_(drop_settings(rows)), is_whole_(is_whole), usual_width_(find_usual_width(rows_)) {
    for (sampled_row const& row : rows_) {
      if (row.get_width() == usual_width_)
        outline_.width = std::max(outline_.width, row.get_extent());
    }
    outline_.width = std::max<std::size_t>(outline_.width, 1);
    for (std::size_t column = 0; column < outline_.width; ++column) {
      if (is_typed_column(column)) typed_columns_.push_back(column);
    }
  }

  table_outline find(std::optional<bool> has_header) && {
    auto const first = std::ranges::find_if(
        rows_, [this](auto const& row) { return fits(row) && !is_title(row); });
    std::size_t begin = first == rows_.end() ? 0 : static_cast<std::size_t>(first - rows_.begin());
    std::size_t header_size = 0;
    if (has_header != false) {
      if (auto const header = find_header(begin)) {
        begin = *header;
        header_size = count_header_rows(begin);
      } else if (has_header == true) {
        header_size = 1;
      }
    }
    outline_.is_header_certain |= has_header.has_value();
    split_header(rows_.subspan(begin, header_size));
    split_body(rows_.subspan(begin + header_size));
    return outline_;
  }

 private:
  [[nodiscard]] bool fits(sampled_row const& row) const {
    return row.get_width() >= outline_.width &&
           row.get_extent() <= std::max(outline_.width, usual_width_);
  }

  [[nodiscard]] bool is_typed_column(std::size_t column) const {
    std::size_t value_count = 0;
    std::size_t later_word_count = 0;
    for (sampled_row const& row : rows_) {
      if (!fits(row) || is_null_like(row.values[column])) continue;
      if (is_value_like(row.values[column])) {
        ++value_count;
      } else if (value_count > 0 && row.has_value()) {
        ++later_word_count;
      }
    }
    return value_count > later_word_count;
  }

  [[nodiscard]] std::size_t count_typed(sampled_row const& row, auto test) const {
    return static_cast<std::size_t>(std::ranges::count_if(typed_columns_, [&](std::size_t column) {
      return column < row.get_width() && test(row.values[column]);
    }));
  }
  [[nodiscard]] bool has_typed_value(sampled_row const& row) const {
    return count_typed(row, is_value_like) > 0;
  }
  [[nodiscard]] std::size_t count_labels(sampled_row const& row) const {
    return count_typed(
        row, [](std::string_view text) { return !is_null_like(text) && !is_value_like(text); });
  }
  [[nodiscard]] bool is_label_row(sampled_row const& row) const {
    return count_labels(row) > 0 && !has_typed_value(row);
  }

  /// A spreadsheet pads a title with separators, and a sentence may have one in it.
  [[nodiscard]] bool is_title(sampled_row const& row) const {
    if (outline_.width == 1 || has_typed_value(row)) return false;
    bool const is_index_header = outline_.width == 2 && row.get_extent() == 2;
    return (row.count_filled() == 1 && !is_index_header) ||
           (row.has_spaced_word &&
            2 * std::ranges::count_if(rows_, &sampled_row::has_spaced_word) <= std::ssize(rows_) &&
            &row != &rows_.back() && !(&row)[1].has_value());
  }

  /// Whether the numbers in `row` are consecutive years, or positions after an index without a
  /// name.
  static bool has_numbered_names(sampled_row const& row) {
    std::vector<std::int64_t> numbers;
    for (std::string const& value : row.values) {
      if (!is_value_like(value)) continue;
      auto const number = sluice::value_traits<std::int64_t>::parse(value);
      if (!number || *number > 2100 || (!numbers.empty() && *number != numbers.back() + 1))
        return false;
      numbers.push_back(*number);
    }
    return numbers.size() >= 2 && numbers.size() < row.get_width() &&
           (numbers[0] >= 1900 || (numbers[0] == 0 && row.values[0].empty()));
  }

  /// Whether `row` looks like a title, but its one value stands above a column without a name.
  [[nodiscard]] bool names_unnamed_column(sampled_row const& row, sampled_row const& header) const {
    return fits(row) && row.count_filled() == 1 && row.get_extent() > 0 &&
           row.get_extent() <= header.get_width() && header.values[row.get_extent() - 1].empty();
  }

  /// The index of the header's first row. The row at `first` is the first that is no title.
  std::optional<std::size_t> find_header(std::size_t first) {
    if (has_numbered_names(rows_[first])) {
      outline_.is_header_certain = false;
      return first;
    }
    auto const first_data = std::ranges::find_if(rows_, [this](sampled_row const& row) {
      return fits(row) && has_typed_value(row) && count_labels(row) == 0;
    });
    if (first_data == rows_.end())
      return is_text_header(first) ? std::optional(first) : std::nullopt;
    auto const top = find_labels_above(static_cast<std::size_t>(first_data - rows_.begin()));
    if (!top && count_labels(rows_[first]) > 0) outline_.is_header_certain = false;
    return top;
  }

  /// The index of the first of the nearest rows above `data_index` that may be a header.
  [[nodiscard]] std::optional<std::size_t> find_labels_above(std::size_t data_index) const {
    std::optional<std::size_t> top;
    std::optional<std::size_t> bottom;
    for (std::size_t index = data_index; index-- > 0;) {
      sampled_row const& row = rows_[index];
      bool const may_be_header =
          !is_title(row) && row.get_width() + 1 >= outline_.width && !has_typed_value(row);
      // Further up, only rows of the table's own width belong to it.
      if (may_be_header && (top ? fits(row) : count_labels(row) > 0)) {
        top = index;
        bottom = bottom.value_or(index);
        if (row.follows_blank_row && has_distinct_names(row)) break;
      } else if (top) {
        if (names_unnamed_column(row, rows_[*top])) return index;
        if (fits(row) && has_typed_value(row)) return bottom;  // The rows above that are settings.
        break;
      }
    }
    return top;
  }

  /// For a table with no typed column: whether its first row differs from the others as names do.
  bool is_text_header(std::size_t first) {
    sampled_row const& row = rows_[first];
    auto const has_digit = [](std::string_view text) {
      return std::ranges::any_of(text, detail::is_digit);
    };
    bool resembles_data = false;
    for (std::size_t column = 0; column < std::min(outline_.width, row.get_width()); ++column) {
      std::string const& name = row.values[column];
      value_list values;
      for (sampled_row const& other : rows_.subspan(first + 1)) {
        if (fits(other) && other.values != row.values && !other.values[column].empty())
          values.push_back(other.values[column]);
      }
      if (values.empty() || name.empty()) continue;
      bool const has_codes = std::ranges::all_of(values, has_digit);
      if (has_codes && !has_digit(name)) return true;
      resembles_data |= has_codes || std::ranges::contains(values, name);
    }
    outline_.is_header_certain = false;
    return !resembles_data;
  }

  [[nodiscard]] bool has_distinct_names(sampled_row const& row) const {
    std::set<std::string_view> names(row.values.begin(), row.values.end());
    names.erase("");
    // The column of an index often has no name.
    return names.size() + (row.values[0].empty() ? 1 : 0) >=
           std::max(outline_.width, row.get_extent());
  }

  static bool is_bracketed(std::string_view text) {
    return text.starts_with('[') || text.starts_with('(');
  }

  /// A later row belongs to the header if it cannot be a row with one value missing.
  [[nodiscard]] std::size_t count_header_rows(std::size_t first) const {
    constexpr std::size_t max_rows = 4;
    std::size_t count = 1;
    for (; count < max_rows && first + count + 1 < rows_.size(); ++count) {
      sampled_row const& row = rows_[first + count];
      auto const word_count =
          static_cast<std::size_t>(std::ranges::count_if(row.values, std::not_fn(is_null_like)));
      std::size_t const label_count = count_labels(row);
      bool const has_only_labels = label_count == word_count && outline_.width > 1;
      // Dashes stand for columns that have no unit.
      if (word_count == 0 && std::ranges::contains(row.values, "-")) continue;
      bool const is_distinctive = has_only_labels || label_count > 1 ||
                                  std::ranges::any_of(row.values, is_bracketed) ||
                                  !has_distinct_names(rows_[first]);
      if (!is_label_row(row) || !is_distinctive) break;
    }
    return count;
  }

  /// Rows below complete names are units, and other rows are further parts of the names.
  void split_header(row_span rows) {
    outline_.header = rows;
    if (rows.empty()) return;
    if (has_distinct_names(rows[0]) &&
        (rows.size() == 1 || !rows[0].values[0].empty() || rows[1].values[0].empty())) {
      outline_.header = rows.first(1);
      outline_.units = rows.subspan(1);
    }
    outline_.width = std::max(outline_.width, rows[0].get_extent());
    usual_width_ = std::max(usual_width_, rows[0].get_width());
  }

  [[nodiscard]] bool is_repeated_header(sampled_row const& row) const {
    return !outline_.header.empty() && row.values == outline_.header.back().values;
  }

  [[nodiscard]] bool is_note(sampled_row const& row) const {
    if (outline_.width == 1 || is_repeated_header(row)) return false;
    bool const is_sparse = row.count_filled() <= std::max<std::size_t>(outline_.width / 2, 1);
    bool const has_label = count_labels(row) > 0;
    if (has_typed_value(row)) return !fits(row) && has_label;
    bool const is_sentence =
        row.count_filled() == 1 && row.values[0].contains(' ') && !typed_columns_.empty();
    return fits(row) ? is_sparse && (has_label || row.follows_blank_row || is_sentence)
                     : is_sparse || has_label;
  }

  [[nodiscard]] bool is_total(sampled_row const& row) const {
    std::vector<std::string_view> const values(row.values.begin(), row.values.end());
    return detail::is_total_record(values, {}, !outline_.header.empty());
  }

  /// Whether `rows` start, after a blank row, with the title or the header of another table.
  [[nodiscard]] bool starts_another_table(row_span rows) const {
    auto const is_foreign = [this](sampled_row const& row) {
      return row.count_filled() > 1 && !row.has_value() && !is_repeated_header(row) &&
             (!fits(row) || is_label_row(row));
    };
    if (!rows[0].follows_blank_row) return false;
    auto const header =
        std::ranges::find_if_not(rows, [](auto const& row) { return row.count_filled() == 1; });
    return rows.end() - header > 1 && is_foreign(*header);
  }

  void split_body(row_span rows) {
    std::size_t end = std::min<std::size_t>(rows.size(), 1);
    while (end < rows.size() && !starts_another_table(rows.subspan(end))) ++end;
    outline_.rest = rows.subspan(end);
    std::size_t body_size = end;
    while ((is_whole_ || end < rows.size()) && body_size > 1 &&
           (is_note(rows[body_size - 1]) || is_total(rows[body_size - 1])))
      --body_size;
    outline_.body = rows.first(body_size);
    outline_.footer = rows.subspan(body_size, end - body_size);
    // Neither option is proposed for a row whose typed values are out of place.
    for (sampled_row const& row : outline_.body) {
      if (count_labels(row) > 0) continue;
      outline_.has_short_rows |= row.get_width() < outline_.width;
      outline_.has_long_rows |= row.get_width() > outline_.width && !row.has_spaced_word;
    }
  }

  row_span rows_;
  bool is_whole_;
  std::size_t usual_width_;
  std::vector<std::size_t> typed_columns_;
  table_outline outline_;
};

}  // namespace declare
