#pragma once

#include <concepts>
#include <string>
#include <tuple>
#include <type_traits>

#include <sluice/expression/cast.hpp>
#include <sluice/expression/rounding.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/narrowing.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/cell_reader.hpp>
#include <sluice/value/types.hpp>

// The functions behind `convert`, `round_to`, `fill_null` and `drop_nulls`.
namespace sluice::detail {

namespace diagnostic {

template <class Field>
struct not_roundable : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "round_to takes floats or decimals, and not {}. Declare or convert the field as such.",
        {spell_type<Field>()});
  }
};

template <class Value, class Field>
struct incompatible_fill : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "the value of fill_null is {}, which does not suit {}. Give one of that type, or convert "
        "the field first.",
        {spell_type<Value>(), spell_type<Field>()});
  }
};

}  // namespace diagnostic

template <class To>
struct convert_to {
  cell_reader reader;
  scratch_text text{};

  [[nodiscard]] auto get_state() const { return std::tie(reader); }

  template <convertible_value<To> From>
  To operator()(From const& value) {
    return convert_value<To>(value, reader, text);
  }
};

template <int Decimals>
struct round_to_decimals {
  template <class Field>
  using type_mismatch = diagnostic::not_roundable<Field>;

  template <class T>
    requires std::floating_point<T> || is_decimal<T>
  auto operator()(T value) const {
    return rounding<Decimals>{}(value);
  }
};

template <class Value>
struct value_or {
  static constexpr bool takes_nulls = true;
  template <class Field>
  using type_mismatch = diagnostic::incompatible_fill<Value, Field>;

  Value fallback;

  [[nodiscard]] auto get_state() const { return std::tie(fallback); }

  /// `fill_null<"n">(0)` must suit an unsigned field too, so a number is judged by its value.
  template <class T>
    requires(converts_safely<Value, plain_t<T>>() ||
             (integer<Value> && std::is_arithmetic_v<plain_t<T>>) ||
             (std::is_same_v<Value, double> && is_decimal<plain_t<T>>))
  plain_t<T> operator()(T const& value) const {
    if (!is_null(value)) return plain(value);
    auto const filled = static_cast<plain_t<T>>(fallback);
    if constexpr (integer<Value> && std::is_arithmetic_v<plain_t<T>>) {
      if (static_cast<int128>(filled) != fallback)
        fail("the value of fill_null, {}, does not fit its field", fallback);
    }
    return filled;
  }
};

struct none_is_null {
  static constexpr bool takes_nulls = true;
  bool operator()(auto const&... values) const { return (!is_null(values) && ...); }
};

struct known_not_null {
  static constexpr bool takes_nulls = true;
  auto operator()(auto const& value) const { return plain(value); }
};

}  // namespace sluice::detail
