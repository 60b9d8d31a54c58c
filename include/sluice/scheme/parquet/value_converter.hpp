#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <parquet/schema.h>
#include <parquet/types.h>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/scheme/columnar/column_batch.hpp>
#include <sluice/scheme/parquet/arrow_types.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/instruction_sets.hpp>
#include <sluice/support/utf8.hpp>
#include <sluice/value/datetime/time_of_day.hpp>

namespace sluice::detail {

inline constexpr std::int64_t nanoseconds_per_day = 86'400'000'000'000;

/// A leaf column of a file, and the type of the field that reads it.
struct bound_leaf {
  int index;
  pq::ColumnDescriptor const* descriptor;
  column_type type;
  column_type field;
};

/// Converts the values that Arrow has decoded to those of a field.
template <class Stored>
class value_converter {
 public:
  /// New text goes into `text`. With `copies_text` all does, since the input is not padded or does
  /// not last.
  value_converter(bound_leaf const& leaf, arena& text, bool copies_text)
      : leaf_(leaf), text_(text), copies_text_(copies_text) {}

  /// Writes `values` to `output`, and marks those that the field cannot hold in `batch`.
  void convert(std::span<Stored const> values, char* output, column_batch& batch) const {
    column_type const& field = leaf_.field;
    if (field.kind == column_type::family::real) {
      convert_each<double>(values, output, batch,
                           []([[maybe_unused]] auto value, [[maybe_unused]] double& result) {
                             if constexpr (std::is_floating_point_v<Stored>) result = value;
                             return std::is_floating_point_v<Stored>;
                           });
    } else if (field.kind == column_type::family::text) {
      convert_each<std::string_view>(values, output, batch, [this](Stored value, auto& result) {
        result = make_text(value);
        return is_utf8(result);
      });
    } else if (is_time_as_text(field, leaf_.type)) {
      convert_each<std::int64_t>(values, output, batch, [this](Stored value, std::int64_t& result) {
        auto const time = value_traits<time_of_day>::parse(make_text(value));
        if (time) result = time->since_midnight().count();
        return time.has_value();
      });
    } else if (field.bits == 128) {
      convert_counts<int128>(values, output, batch);
    } else {
      convert_counts<std::int64_t>(values, output, batch);
    }
  }

 private:
  /// `try_convert(value, result)` returns whether the value fits its field.
  template <class T>
  void convert_each(std::span<Stored const> values, char* output, column_batch& batch,
                    auto try_convert) const {
    for (std::size_t index = 0; index < values.size(); ++index) {
      T result{};
      if (!try_convert(values[index], result)) [[unlikely]] {
        batch.set_state(index, is_julian(values[index]) ? column_batch::legacy_calendar
                                                        : column_batch::out_of_range);
      }
      store(output + index * sizeof(T), result);
    }
  }

  template <class Count>
  void convert_counts(std::span<Stored const> values, char* output, column_batch& batch) const {
    count_converter const counts(leaf_.field, leaf_.type);
    if constexpr (std::is_integral_v<Stored>) {
      if (counts.is_identity() && leaf_.type.min < 0 && !leaf_.type.min_gregorian) {
        auto const min = static_cast<std::int64_t>(std::max<int128>(leaf_.field.min, INT64_MIN));
        auto const max = static_cast<std::int64_t>(std::min<int128>(leaf_.field.max, INT64_MAX));
        if (widen<Count>(values, output, min, max)) return;
      }
    }
    convert_each<Count>(values, output, batch, [&](Stored value, Count& result) {
      std::optional<int128> const count = get_count(value);
      return count && !is_julian(value) && counts.convert(*count, result);
    });
  }

  /// Copies `values`, and returns whether all are in [`min`, `max`].
  template <class Count>
  static bool widen(std::span<Stored const> values, char* __restrict output, std::int64_t min,
                    std::int64_t max) {
    if constexpr (std::is_same_v<Stored, Count>) {
      if (min == INT64_MIN && max == INT64_MAX) {
        std::ranges::copy(std::as_bytes(values), reinterpret_cast<std::byte*>(output));
        return true;
      }
    }
    auto const span = static_cast<std::uint64_t>(max) - static_cast<std::uint64_t>(min);
    bool has_outlier = false;
#pragma GCC unroll 4
    for (std::int64_t const value : values) {
      has_outlier |= static_cast<std::uint64_t>(value) - static_cast<std::uint64_t>(min) > span;
      store(std::exchange(output, output + sizeof(Count)), Count{value});
    }
    return !has_outlier;
  }

  [[nodiscard]] bool is_julian(Stored value) const {
    return leaf_.type.min_gregorian && get_count(value) < leaf_.type.min_gregorian;
  }

  [[nodiscard]] std::string_view get_bytes([[maybe_unused]] Stored value) const {
    if constexpr (std::is_same_v<Stored, pq::ByteArray>) {
      return {reinterpret_cast<char const*>(value.ptr), value.len};
    } else if constexpr (std::is_same_v<Stored, pq::FLBA>) {
      return {reinterpret_cast<char const*>(value.ptr),
              static_cast<std::size_t>(leaf_.descriptor->type_length())};
    } else {
      return {};
    }
  }

  [[nodiscard, gnu::always_inline]] std::string_view make_text(Stored value) const {
    std::string_view const bytes = get_bytes(value);
    if constexpr (std::is_same_v<Stored, pq::FLBA>) {
      return format_uuid(bytes);
    } else {
      // Even empty text must have padding behind it.
      return copies_text_ || bytes.data() == nullptr ? text_.copy(bytes) : bytes;
    }
  }

  [[gnu::always_inline]] static bool is_utf8(std::string_view text) {
    return is_ascii(text) ||
           run_with(get_widest_instruction_set(), find_bad_utf8{text}) == std::string_view::npos;
  }

  [[nodiscard]] std::string_view format_uuid(std::string_view bytes) const {
    std::string text;
    for (std::size_t i = 0; char const c : bytes) {
      if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
      text += format_message("{:02x}", static_cast<unsigned char>(c));
      ++i;
    }
    return text_.copy(text);
  }

  /// Nothing for a decimal of more than 128 bits.
  [[nodiscard]] std::optional<int128> get_count(Stored value) const {
    if constexpr (std::is_same_v<Stored, bool>) {
      return int128{value};
    } else if constexpr (std::is_integral_v<Stored>) {
      return leaf_.type.min < 0 ? int128{value}
                                : int128{static_cast<std::make_unsigned_t<Stored>>(value)};
    } else if constexpr (std::is_same_v<Stored, pq::Int96>) {
      constexpr std::int64_t julian_day_of_1970 = 2'440'588;
      return int128{value.value[2] - julian_day_of_1970} * nanoseconds_per_day +
             load<std::int64_t>(reinterpret_cast<char const*>(&value));
    } else {
      std::string_view const bytes = get_bytes(value);  // Two's complement, big-endian.
      int128 number = !bytes.empty() && (bytes[0] & 0x80) != 0 ? -1 : 0;
      for (char const byte : bytes) {
        if (number >> 119 != number >> 127) return std::nullopt;
        number = number * 256 + static_cast<unsigned char>(byte);
      }
      return number;
    }
  }

  bound_leaf const& leaf_;
  arena& text_;
  bool copies_text_;
};

}  // namespace sluice::detail
