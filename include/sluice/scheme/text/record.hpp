#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <sluice/scheme/text/syntax.hpp>

namespace sluice::detail {

/// One record of a block: `text[begin, end)`, without its line end.
struct record {
  char const* text;
  std::size_t begin;
  std::size_t end;
  std::uint32_t const* separators;  ///< The first at or after `begin`.

  [[nodiscard]] std::string_view line() const { return {text + begin, end - begin}; }

  /// Moves `separators` on to the next record's.
  void skip_separators() {
    while (*separators < end) [[unlikely]] {
      ++separators;
    }
  }

  /// Moves on past the records that have these line ends, and so many separators each.
  void skip_records(std::span<std::uint32_t const> ends, std::size_t cuts) {
    begin = ends.back() + 1;
    separators += ends.size() * cuts;
  }

  /// Sets `end`, given the offset of the last byte of the line end.
  [[gnu::always_inline]] void end_at(std::size_t line_end, bool has_returns) {
    end = line_end;
    while (has_returns && end > begin && text[end - 1] == '\r') --end;
  }
};

/// The fields of a record, as they stand in the text.
std::vector<std::string_view> split_raw_fields(record line, std::size_t separator_size);

/// The same for the padded `text` of one record, without its line end.
std::vector<std::string_view> split_record(std::string_view text, syntax const& rules);

}  // namespace sluice::detail
