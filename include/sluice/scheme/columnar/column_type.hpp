#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/bytes.hpp>

// The types of the columns of Parquet files and Arrow arrays, and of the fields that read them.
namespace sluice::detail {

/// The type of a field or of a file's column.
struct column_type {
  enum class family : std::uint8_t {
    boolean,
    integer,
    duration,
    decimal,
    date,
    timestamp,
    time,
    real,
    text,
    other
  };

  family kind = family::other;
  std::string name{};  ///< For messages.
  int bits = 64;
  // All but reals and text are counts.
  int128 per_unit = 1;  ///< How many make a whole one, or a second.
  int128 divisor = 1;   ///< For a count of minutes, 60.
  int128 min = INT64_MIN;
  int128 max = INT64_MAX;
  /// Lower counts are in the Julian calendar of Spark's legacy files.
  std::optional<int128> min_gregorian{};
  /// For a field that can hold more than it prints: whether it prints all of a count.
  bool (*prints_whole)(std::int64_t count) = nullptr;
};

struct column_field {
  std::string_view name;
  column_type type;
  bool is_nullable;
};

/// Whether a field can read a column. Counts that turn out not to fit are errors of their rows.
inline bool can_read(column_type const& field, column_type const& column) {
  using enum column_type::family;
  if (field.kind == real) return column.kind == real && column.bits <= field.bits;
  // A duration without a unit, in the column or the field, is just its count.
  if (field.kind == duration || column.kind == duration) {
    auto const is_count = [](column_type const& type) {
      return type.kind == duration || type.kind == integer ||
             (type.kind == decimal && type.per_unit == 1);
    };
    return is_count(field) && is_count(column);
  }
  return field.kind == column.kind || (field.kind == decimal && column.kind == integer) ||
         (field.kind == integer && column.kind == decimal && column.per_unit == 1);
}

/// The digits after the point of a decimal.
inline int get_scale(column_type const& type) {
  int scale = 0;
  for (int128 unit = type.per_unit; unit > 1; unit /= 10) ++scale;
  return scale;
}

/// Converts a column's counts to those of a field that can read it.
class count_converter {
 public:
  count_converter(column_type const& field, column_type const& column)
      : min_(field.min), max_(field.max), prints_whole_(field.prints_whole) {
    if ((field.kind == column_type::family::duration) !=
        (column.kind == column_type::family::duration))
      return;
    int128 const file_unit = column.per_unit * field.divisor;
    int128 common = field.per_unit;  // `std::gcd` does not take 128 bits.
    for (int128 rest = file_unit; rest != 0;) rest = std::exchange(common, rest) % rest;
    up_ = field.per_unit / common;
    down_ = file_unit / common;
  }

  [[nodiscard]] bool is_identity() const {
    return up_ == 1 && down_ == 1 && prints_whole_ == nullptr;
  }

  /// Returns false if the value would be changed.
  template <class Count>
  [[gnu::always_inline]] bool convert(int128 count, Count& result) const {
    if (down_ != 1) {
      if (count % down_ != 0) return false;
      count /= down_;
    }
    if (up_ != 1 && __builtin_mul_overflow(count, up_, &count)) return false;
    result = static_cast<Count>(count);
    return count >= min_ && count <= max_ &&
           (prints_whole_ == nullptr || prints_whole_(static_cast<std::int64_t>(count)));
  }

 private:
  int128 min_;
  int128 max_;
  decltype(column_type::prints_whole) prints_whole_;
  int128 up_ = 1;
  int128 down_ = 1;
};

}  // namespace sluice::detail
