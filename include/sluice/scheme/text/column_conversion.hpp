#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/scheme/text/row_selection.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/instruction_sets.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/value/cell_reader.hpp>
#include <sluice/value/number/number_lanes.hpp>
#include <sluice/value/traits.hpp>

// Records become rows a batch at a time, and a field at a time. Each of these loops is short, so
// its state stays in registers and many rows are under way at once.

namespace sluice::detail {

inline constexpr std::size_t max_lanes = 8;

/// One column's raw fields in a batch. Both arrays have the capacity to round `count` up to whole
/// lanes.
struct raw_column {
  char const** starts;
  std::uint64_t* sizes;
  std::size_t count;

  /// Stands in where there is no field. Every number type reads it.
  static std::string_view get_placeholder() {
    static constexpr std::array<char, padding> zero{'0'};
    return {zero.data(), 1};
  }

  std::string_view operator[](std::size_t row) const { return {starts[row], sizes[row]}; }

  void set(std::size_t row, std::string_view raw_field) const {
    starts[row] = raw_field.data();
    sizes[row] = raw_field.size();
  }
};

/// A batch as a parser fills it, whatever the types of its fields.
struct raw_batch {
  std::span<raw_column const> fields;
  rejected_rows& rejected;

  /// `get_field(index)` gives the raw text of each field.
  [[gnu::always_inline]] void set(std::size_t row, auto get_field) const {
    for (std::size_t i = 0; i < fields.size(); ++i) fields[i].set(row, get_field(i));
  }

  void reject(std::size_t row, row_error error) const {
    for (raw_column const& field : fields) field.set(row, raw_column::get_placeholder());
    rejected.add(row, std::move(error));
  }
};

template <class T>
concept read_in_lanes =
    requires(number_lanes<1> number, T value) { value_traits<T>::from_lanes(number, &value); };

/// Reads the plain numbers among the fields. Returns whether it declined any, and sets
/// `is_declined` for each.
template <class T, bool SkipsEmpty>
struct read_numbers {
  raw_column raw_fields;
  T* values;
  std::uint64_t* is_declined;

  template <class Bytes>
  [[nodiscard, gnu::always_inline]] bool run() const {
    using words = typename number_lanes<Bytes::lanes>::words;
    words excess{};
    for (std::size_t at = 0; at < raw_fields.count; at += Bytes::lanes) {
      words sizes;
      std::memcpy(&sizes, raw_fields.sizes + at, sizeof sizes);
      excess |= (8 - sizes) >> 63;
    }
    return has_any(excess) ? read<Bytes::lanes, 2>() : read<Bytes::lanes, 1>();
  }

 private:
  /// The work on a vector with points is one long chain. In three loops, the processor overlaps
  /// more of them.
  template <std::size_t Lanes, std::size_t Words>
  [[nodiscard, gnu::always_inline]] bool read() const {
    constexpr std::size_t group = std::is_integral_v<T> && Words == 1 ? 1 : 8;
    read_numbers const task = *this;  // A local copy cannot be changed by the stores below.
    typename number_lanes<Lanes>::words any{};
    std::array<number_lanes<Lanes>, group> all;  // NOLINT(*-member-init)
    for (std::size_t at = 0; at < task.raw_fields.count;) {
      std::span const chunk(
          all.data(),
          group == 1 ? 1 : std::min(group, (task.raw_fields.count - at + Lanes - 1) / Lanes));
      for (std::size_t i = 0; i < chunk.size(); ++i)
        chunk[i].template load_fields<Words>(task.raw_fields.starts + at + i * Lanes,
                                             task.raw_fields.sizes + at + i * Lanes);
      for (auto& numbers : chunk) numbers.template read<Words, !std::is_integral_v<T>>();
      for (auto& numbers : chunk) {
        value_traits<T>::from_lanes(numbers, task.values + at);
        if constexpr (SkipsEmpty) {
          decltype(any) sizes;
          std::memcpy(&sizes, task.raw_fields.sizes + at, sizeof sizes);
          numbers.invalid &= ((sizes - 1) >> 63) - 1;
        }
        std::memcpy(task.is_declined + at, &numbers.invalid, sizeof any);
        any |= numbers.invalid;
        at += Lanes;
      }
    }
    return has_any(any);
  }
};

/// The same for dates and timestamps.
template <class T>
struct read_dates {
  raw_column raw_fields;
  T* values;
  std::uint64_t* is_declined;

  template <class Bytes>
  [[nodiscard, gnu::always_inline]] bool run() const {
    static_assert(sizeof(T) == 8);
    using lanes = typename value_traits<T>::template lanes<Bytes::lanes>;
    read_dates const task = *this;
    typename lanes::words any{};
    for (std::size_t row = 0; row < task.raw_fields.count; row += Bytes::lanes) {
      lanes const dates(task.raw_fields.starts + row, task.raw_fields.sizes + row);
      std::memcpy(static_cast<void*>(task.values + row), &dates.ticks, sizeof any);
      std::memcpy(task.is_declined + row, &dates.invalid, sizeof any);
      any |= dates.invalid;
    }
    return has_any(any);
  }
};

template <class T>
[[gnu::always_inline]] inline bool set_unless_null(plain_t<T>& to, T value) {
  if constexpr (is_nullable<T>) {
    if (!value) return false;
    to = *std::move(value);
  } else {
    to = std::move(value);
  }
  return true;
}

/// Sets the values of fields that `normalizer` has made ready. A null is left as a field of no
/// size.
template <class T>
[[gnu::noinline, gnu::flatten]] void convert_column(raw_column raw_fields,
                                                    cell_reader const& reader, plain_t<T>* values,
                                                    rejected_rows& rejected, instruction_set set) {
  using type = plain_t<T>;
  std::array<std::uint64_t, max_batch_rows> is_declined;  // NOLINT(*-member-init)
  bool has_tried = false;
  if constexpr (read_in_lanes<type> ||
                requires { typename value_traits<type>::template lanes<1>; }) {
    using task = std::conditional_t<read_in_lanes<type>, read_numbers<type, is_nullable<T>>,
                                    read_dates<type>>;
    has_tried = reader.has_plain_spelling<type>();
    for (std::size_t row = raw_fields.count; row % max_lanes != 0; ++row)
      raw_fields.set(row, raw_column::get_placeholder());
    if (has_tried && !run_with(set, task{raw_fields, values, is_declined.data()})) return;
  } else if constexpr (requires { value_traits<type>::parse_quickly(raw_fields[0], *values); }) {
    has_tried = reader.has_plain_spelling<type>();
    std::uint64_t any = 0;
    for (std::size_t row = 0; has_tried && row < raw_fields.count; ++row)
      any |= is_declined[row] = !value_traits<type>::parse_quickly(raw_fields[row], values[row]);
    if (has_tried && any == 0) return;
  }
  row_error error;
  for (std::size_t row = 0; row < raw_fields.count; ++row) {
    if ((has_tried && is_declined[row] == 0) || rejected.has(row)) continue;
    if (!set_unless_null(values[row], reader.read<T>(raw_fields[row], error)))
      raw_fields.sizes[row] = 0;
    if (error.any()) [[unlikely]] {
      rejected.add(row, std::exchange(error, {}));
    }
  }
}

#ifdef SLUICE_INSTANCE
SLUICE_INSTANCE void convert_column<int>(raw_column, cell_reader const&, int*, rejected_rows&,
                                         instruction_set);
SLUICE_INSTANCE void convert_column<std::int64_t>(raw_column, cell_reader const&, std::int64_t*,
                                                  rejected_rows&, instruction_set);
SLUICE_INSTANCE void convert_column<double>(raw_column, cell_reader const&, double*, rejected_rows&,
                                            instruction_set);
#endif

/// One field of a batch of rows.
template <class T, std::size_t Capacity>
class typed_column {
 public:
  raw_column spans(std::size_t count) { return {starts_.data(), sizes_.data(), count}; }

  /// `normalizer.trim(raw_fields)` runs before nulls are looked for, and
  /// `normalizer.unquote_and_unguard(raw_fields, is_number)` after.
  [[gnu::noinline]] void convert(std::size_t count, cell_reader const& reader,
                                 auto const& normalizer, rejected_rows& rejected,
                                 instruction_set set) {
    raw_column const raw_fields = spans(count);
    normalizer.trim(raw_fields);
    if constexpr (is_nullable<T> && is_text<T>) {
      reader.find_nulls(raw_fields, count,
                        [this](std::size_t row, bool is_null) { values_[row] = !is_null; });
    }
    normalizer.unquote_and_unguard(raw_fields, number_value<plain_t<T>>);
    if constexpr (!is_text<T>) {
      if (is_nullable<T> && reader.has_null_values()) {
        reader.find_nulls(raw_fields, count,
                          [this](std::size_t row, bool is_null) { sizes_[row] *= !is_null; });
      }
      convert_column<T>(raw_fields, reader, values_.data(), rejected, set);
    }
  }

  /// Moves `rows` to the front.
  template <bool IsConverted>
  [[gnu::noinline]] void retain(std::span<std::uint8_t const> rows) {
    if constexpr (!IsConverted || is_text<T>) {
      compact_arrays(rows, starts_.data(), sizes_.data());
    } else if constexpr (is_nullable<T>) {
      compact_arrays(rows, sizes_.data());
    }
    if constexpr (IsConverted && (is_nullable<T> || !is_text<T>))
      compact_arrays(rows, values_.data());
  }

  [[gnu::always_inline]] T operator[](std::size_t row) const {
    if constexpr (is_text<T>) {
      if constexpr (is_nullable<T>) {
        if (!values_[row]) return std::nullopt;
      }
      return std::string_view(starts_[row], sizes_[row]);
    } else {
      if constexpr (is_nullable<T>) {
        if (sizes_[row] == 0) return std::nullopt;
      }
      return values_[row];
    }
  }

 private:
  alignas(64) std::array<char const*, Capacity> starts_{};
  std::array<std::uint64_t, Capacity> sizes_{};
  /// For text, whether there is any.
  std::array<std::conditional_t<is_text<T>, bool, plain_t<T>>, Capacity> values_{};
};

}  // namespace sluice::detail
