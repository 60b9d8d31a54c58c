#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include <sluice/scheme/csv/header.hpp>
#include <sluice/scheme/csv/table_layout.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/ascii.hpp>

// The last rows of a delimited file: a declared footer, notes, or a row that is labelled as a
// total.

namespace sluice::detail {

inline constexpr auto total_labels = std::to_array<std::string_view>(
    {"total", "totals", "grand total", "gesamt", "summe", "gesamtsumme", "totale", "totaal", "合計",
     "総計", "合计", "总计"});

/// Whether `text` starts with a word for a total, as `Total for May` and `Sum:` do.
inline bool starts_with_total_label(std::string_view text) {
  auto const starts_with_word = [text](std::string_view word) {
    std::string_view rest = text;
    return consume(rest, word) && (rest.empty() || !is_letter(rest[0]));
  };
  return starts_with_word("sum") || starts_with_word("subtotal") ||
         std::any_of(total_labels.begin(), total_labels.end(), starts_with_word);
}

/// A quick test before `starts_with_total_label`. `text` is padded.
[[gnu::always_inline]] inline bool may_start_with_total_label(char const* text) {
  constexpr auto hash_prefix = [](char const* bytes) {
    auto const get_byte = [bytes](int index) {
      return static_cast<unsigned char>(bytes[index]) & 31U;
    };
    return (get_byte(0) * 97 + get_byte(1) * 32 + get_byte(2)) % 1024;
  };
  static constexpr auto is_prefix = [hash_prefix] {
    std::array<bool, 1024> table{};
    for (std::string_view const label : total_labels) table[hash_prefix(label.data())] = true;
    table[hash_prefix("subtotal")] = true;
    return table;
  }();
  return is_prefix[hash_prefix(text)];
}

bool is_total_record(std::span<std::string_view const> raw_fields, syntax const& rules,
                     bool accepts_bare_label);

/// The offset of the last `row_count` rows of `text`, or of all its rows if it has fewer.
std::size_t find_last_rows(std::string_view text, std::size_t row_count, syntax const& rules);

/// The offset of the last row of `text` if that is labelled as a total, or else its size.
std::size_t find_total_row(std::string_view text, syntax const& rules,
                           header_matcher const& header);

struct trailer {
  std::size_t offset;
  std::size_t row_count;
};

/// Up to 20 records at the end of `text` that are notes or totals.
trailer find_last_notes(std::string_view text, table_layout const& layout);

/// The offset of the record of `text` at which `options` end the table, if there is one.
std::optional<std::size_t> find_table_end(std::string_view text, syntax const& rules,
                                          dialect const& options, scanner scan);

/// Counts the records of the morsel's footer as skipped. Unless the footer `is_declared`, its row
/// is a row error.
void consume_footer(record_loop& records, syntax const& rules, bool is_declared);

}  // namespace sluice::detail
