#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>

#include <sluice/schema/row.hpp>
#include <sluice/scheme/text/column_conversion.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/scanner.hpp>
#include <sluice/value/number/number_lanes.hpp>

namespace sluice::detail {

/// Splits records into fields, in vector lanes, if each has just one separator fewer than `columns`
/// and is not too short. The separators of one column are then evenly spaced in the scanner's list.
/// Returns false if that is not so, and the records must be looked at one by one.
struct split_fixed_columns {
  block const& scanned;
  std::uint32_t const* separators;  ///< The first record's.
  std::span<std::uint32_t const> ends;
  std::size_t columns;
  std::uint32_t separator_size;
  std::uint32_t min_record_size;
  std::span<std::size_t const> column_indices;  ///< The column of each field.
  std::span<raw_column const> fields;

  template <class Bytes>
  [[nodiscard, gnu::always_inline]] bool run() const {
    std::size_t const count = ends.size();
    std::size_t const separator_count = columns - 1;
    if (separator_count == 0 || count < Bytes::lanes ||
        static_cast<std::size_t>(scanned.separators_end - separators) < count * separator_count)
      return false;

    std::array<std::uint32_t, max_batch_rows> stripped;  // NOLINT(*-member-init)
    offset_reader<Bytes::lanes> const offsets{
        separators, separator_count, ends.data(),
        scanned.has_returns ? without_returns(stripped.data()) : ends.data()};
    if (!has_fixed_columns(offsets)) return false;
    for (std::size_t i = 0; i < fields.size(); ++i)
      store_fields(offsets, column_indices[i], fields[i]);
    return true;
  }

 private:
  /// Reads one offset of each of the records from `row` on, into the lanes of a vector.
  template <std::size_t Lanes>
  struct offset_reader {
    using words = typename vector_of<std::uint64_t, Lanes>::type;

    /// The separators on both sides of `column`, which are adjacent and so take one load.
    [[gnu::always_inline]] void read_separators(std::size_t row, std::size_t column, words& before,
                                                words& after) const {
      std::uint32_t const* const first = separators + row * stride + column - 1;
      if (stride == 1) {
        widen(first, 0, before);
        widen(first + 1, 0, after);
        return;
      }
      [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
        after = words{load(reinterpret_cast<char const*>(first + I * stride))...};
      }(std::make_index_sequence<Lanes>{});
      before = after & UINT32_MAX;
      after >>= 32;
    }

    [[gnu::always_inline]] void read_line_starts(std::size_t row, words& starts) const {
      widen(line_feeds + row - 1, 1, starts);
    }
    [[gnu::always_inline]] void read_line_ends(std::size_t row, words& offsets) const {
      widen(line_ends + row, 0, offsets);
    }

    [[gnu::always_inline]] static void widen(std::uint32_t const* first, std::uint32_t added,
                                             words& offsets) {
      typename vector_of<std::uint32_t, Lanes>::type narrow;
      std::memcpy(&narrow, first, sizeof narrow);
      number_lanes<Lanes>::template store_as<std::uint64_t>(narrow + added, &offsets);
    }

    std::uint32_t const* separators;
    std::size_t stride;
    std::uint32_t const* line_feeds;
    std::uint32_t const* line_ends;  ///< Before any CRs.
  };

  std::uint32_t const* without_returns(std::uint32_t* stripped) const {
    record line{scanned.text, *(ends.data() - 1) + 1, 0, nullptr};
    for (std::size_t row = 0; row < ends.size(); line.begin = ends[row++] + 1) {
      line.end_at(ends[row], true);
      stripped[row] = static_cast<std::uint32_t>(line.end);
    }
    return stripped;
  }

  // In both loops, the last vector overlaps the one before it.

  /// Each line must end between its last separator and the next. A difference that should not be
  /// negative shows it in its top bit.
  template <std::size_t Lanes>
  [[nodiscard, gnu::always_inline]] bool has_fixed_columns(offset_reader<Lanes> offsets) const {
    typename offset_reader<Lanes>::words violations{};
    for (std::size_t next = 0; next < ends.size(); next += Lanes) {
      std::size_t const row = std::min(next, ends.size() - Lanes);
      decltype(violations) start;
      decltype(violations) end;
      decltype(violations) last_separator;
      decltype(violations) next_separator;
      offsets.read_line_starts(row, start);
      offsets.read_line_ends(row, end);
      offsets.read_separators(row, offsets.stride, last_separator, next_separator);
      violations |=
          (end - last_separator) | (next_separator - end) | (end - start - min_record_size);
    }
    return !has_any(violations >> 63);
  }

  template <std::size_t Lanes>
  [[gnu::always_inline]] void store_fields(offset_reader<Lanes> offsets, std::size_t column,
                                           raw_column raw_fields) const {
    auto const text = reinterpret_cast<std::uintptr_t>(scanned.text);
    std::uint64_t const skipped = separator_size;
    for (std::size_t next = 0; next < raw_fields.count; next += Lanes) {
      std::size_t const row = std::min(next, raw_fields.count - Lanes);
      typename offset_reader<Lanes>::words begin;
      decltype(begin) end;
      offsets.read_separators(row, column, begin, end);
      begin += skipped;
      if (column == 0) offsets.read_line_starts(row, begin);
      if (column == offsets.stride) offsets.read_line_ends(row, end);
      end -= begin;
      begin += text;
      std::memcpy(raw_fields.sizes + row, &end, sizeof end);
      std::memcpy(static_cast<void*>(raw_fields.starts + row), &begin, sizeof begin);
    }
  }
};

}  // namespace sluice::detail
