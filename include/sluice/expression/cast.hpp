#pragma once

#include <chrono>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/expression/analysis.hpp>
#include <sluice/expression/comparison.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/schema/narrowing.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/value/cell_reader.hpp>

namespace sluice {

namespace detail {

template <class From, class To>
concept convertible_value = printable_value<From> && readable_value<plain_t<To>>;

template <class T>
std::string_view print_value(T const& value, text_buffer& buffer) {
  buffer.clear();
  buffer.prepare(1);
  value_traits<T>::print(value, buffer);
  return buffer.view();
}

/// The commonest conversions between numbers, with the result that their text would give. It
/// declines any other.
template <class To, class From>
[[gnu::always_inline]] inline std::optional<To> convert_number([[maybe_unused]] From const& value) {
  if constexpr (integer<From> && integer<To>) {
    if (std::in_range<To>(value)) return static_cast<To>(value);
  } else if constexpr (integer<From> && std::is_same_v<To, double>) {
    return static_cast<double>(value);
  } else if constexpr (is_decimal<From> && std::is_same_v<To, double>) {
    constexpr std::int64_t max_exact = std::int64_t{1} << 53;
    if (value.units() <= max_exact && value.units() >= -max_exact)
      return static_cast<double>(value);
  } else if constexpr (std::is_same_v<From, double> && integer<To>) {
    if (!(std::fabs(value) < 0x1p53) || value != std::trunc(value)) return std::nullopt;
    return convert_number<To>(static_cast<std::int64_t>(value));
  }
  return std::nullopt;
}

template <class To, class From>
[[gnu::noinline]] To convert_through_text(From value, cell_reader const& reader,
                                          text_buffer& buffer) {
  row_error failure;
  To result = reader.read<To>(print_value(value, buffer), failure);
  if (failure.any() && number_value<From> && number_value<plain_t<To>>)
    fail<overflow_error>("{}", failure.get_reason());
  if (failure.any()) failure.raise();
  return result;
}

/// Whatever is not a plain widening or a change of calendar type goes through the value's text, and
/// so follows the rules of reading a field. Text in the result may be a view of `buffer`.
template <class To, convertible_value<To> From>
[[gnu::always_inline]] inline To convert_value(From const& value,
                                               [[maybe_unused]] cell_reader const& reader,
                                               [[maybe_unused]] text_buffer& buffer) {
  using target = plain_t<To>;
  if constexpr (is_text<From>) {
    return reader.read<To>(value);
  } else if constexpr (instant<From> && instant<target>) {
    using duration = typename target::duration;
    auto const converted = make_duration<duration>(count_in<duration>(value.time_since_epoch()));
    if (!is_equal(converted, value.time_since_epoch()))
      fail("converting {} would drop part of it. Use cut_to first",
           excerpt(print_value(value, buffer)));
    target const time{std::chrono::sys_time<duration>(converted)};
    if constexpr (requires { drop_unprinted_parts(time); }) {
      return drop_unprinted_parts(time);
    } else {
      return time;
    }
  } else if constexpr (converts_safely<From, target>()) {
    return static_cast<target>(value);
  } else {
    bool const has_plain_format = reader.has_decimal_point() && !reader.has_null_values();
    if (auto const result = convert_number<target>(value); result && has_plain_format)
      return *result;
    return convert_through_text<To>(value, reader, buffer);
  }
}

template <class To>
struct conversion : scalar_function {
  static constexpr bool uses_scratch = true;
  static constexpr std::string_view keyword = "cast";
  static std::string name() {
    return format_message("cast<{}>", is_text<To> ? "text" : get_type_name<plain_t<To>>());
  }

  template <convertible_value<To> From>
  [[gnu::always_inline]] To operator()(expression_scratch& scratch, From const& value) const {
    if constexpr (is_text<To> && !is_text<From>) {
      return scratch.results.copy(print_value(value, scratch.buffer));
    } else {
      return convert_value<To>(value, scratch.reader, scratch.buffer);
    }
  }
};

}  // namespace detail

/// Converts a value as the stage `convert` does. One that would change is a row error, but a
/// time is truncated to the parts that the pattern of `To` has.
template <std::semiregular To, field_expression Value>
constexpr auto cast(Value const& value) {
  return detail::make_expression(detail::conversion<detail::viewed_t<To>>{}, value);
}

}  // namespace sluice
