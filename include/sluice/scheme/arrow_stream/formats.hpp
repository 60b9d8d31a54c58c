#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <sluice/scheme/arrow_stream/abi.hpp>
#include <sluice/scheme/columnar/column_type.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/number/digits.hpp>

// Between Arrow's format strings and `column_type`.
namespace sluice::detail {

/// How the values of an array lie in its buffers.
struct arrow_format {
  enum class storage : std::uint8_t {
    bits,
    signed_integers,
    unsigned_integers,
    floats,
    offsets,
    views
  };

  column_type type;
  storage layout = storage::signed_integers;
  std::size_t width = 8;  ///< The bytes of a value or an offset.
};

inline constexpr std::string_view arrow_integer_letters = "cCsSiIlL";
inline constexpr std::string_view arrow_unit_letters = "smun";

/// For `d:precision,scale` and an optional `,bits`.
inline arrow_format parse_decimal_format(std::string_view format, arrow_format result) {
  std::array numbers{0, 0, 128};
  char const* cursor = format.data() + 1;
  for (int& number : numbers) {
    if (cursor != format.end()) cursor = std::from_chars(cursor + 1, format.end(), number).ptr;
  }
  auto const [precision, scale, bits] = numbers;
  if (scale < 0 || scale > 38 || (bits != 32 && bits != 64 && bits != 128)) return result;
  result.type.kind = column_type::family::decimal;
  for (int digit = 0; digit < scale; ++digit) result.type.per_unit *= 10;
  result.width = static_cast<std::size_t>(bits) / 8;
  return result;
}

/// For `t`, a letter for the kind, and one for the unit.
inline arrow_format parse_temporal_format(std::string_view format, arrow_format result) {
  using enum column_type::family;
  std::size_t const unit = arrow_unit_letters.find(format[2]);
  if (format[1] == 'd') {
    result.type.kind = date;
    result.type.per_unit = format[2] == 'D' ? 1 : 86'400'000;
    result.width = format[2] == 'D' ? 4 : 8;
  } else if (unit != std::string_view::npos && std::string_view("tsD").contains(format[1])) {
    result.type.kind = format[1] == 't' ? time : format[1] == 's' ? timestamp : duration;
    result.type.per_unit = powers_of_ten[3 * unit];
    result.width = format[1] == 't' && unit < 2 ? 4 : 8;
  }
  return result;
}

/// A format that no field can read has the kind `other`.
inline arrow_format parse_arrow_format(std::string_view format) {
  using enum column_type::family;
  using enum arrow_format::storage;
  arrow_format result{{other, format_message("Arrow's {}", excerpt(format))}};
  auto const finish = [&](column_type::family kind, arrow_format::storage layout,
                          std::size_t width) {
    result.type.kind = kind;
    result.type.bits = static_cast<int>(8 * width);
    return arrow_format{result.type, layout, width};
  };
  if (std::size_t const index = arrow_integer_letters.find(format);
      format.size() == 1 && index != std::string_view::npos)
    return finish(integer, index % 2 == 0 ? signed_integers : unsigned_integers,
                  std::size_t{1} << index / 2);
  if (format == "b") return finish(boolean, bits, 1);
  if (format == "f" || format == "g") return finish(real, floats, format == "f" ? 4 : 8);
  if (format == "u" || format == "U") return finish(text, offsets, format == "u" ? 4 : 8);
  if (format == "vu") return finish(text, views, 16);
  if (format.starts_with("d:")) return parse_decimal_format(format, result);
  if (format.size() >= 3 && format[0] == 't') return parse_temporal_format(format, result);
  return result;
}

/// The format that holds the values of a field as `append_value` counts them. A duration in a unit
/// that Arrow lacks is its count.
inline std::string make_arrow_format(column_type const& type) {
  using enum column_type::family;
  auto const get_unit = [&](int min_scale) {
    return arrow_unit_letters.substr(
        static_cast<std::size_t>(std::max(get_scale(type), min_scale)) / 3, 1);
  };
  bool const has_arrow_unit =
      type.divisor == 1 && (type.per_unit == 1 || type.per_unit == 1000 ||
                            type.per_unit == 1'000'000 || type.per_unit == 1'000'000'000);
  switch (type.kind) {
    case boolean: return "b";
    case duration:
      if (has_arrow_unit) return format_message("tD{}", get_unit(0));
      [[fallthrough]];
    case integer:
      return {arrow_integer_letters[2 * static_cast<std::size_t>(std::countr_zero(
                                            static_cast<unsigned>(type.bits) / 8)) +
                                    (type.min < 0 ? 0 : 1)]};
    case decimal: return format_message("d:{},{}", type.bits == 64 ? 19 : 38, get_scale(type));
    case date: return "tdD";
    case timestamp: return format_message("ts{}:UTC", get_unit(3));
    case time: return "ttn";
    case real: return type.bits == 64 ? "g" : "f";
    default: return "U";
  }
}

}  // namespace sluice::detail
