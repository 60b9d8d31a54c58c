#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ratio>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/datetime/date_writer.hpp>
#include <sluice/value/datetime/timestamp.hpp>
#include <sluice/value/number/decimal_text.hpp>
#include <sluice/value/number/digits.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

namespace detail {

template <class Duration>
concept decimal_time_unit = std::same_as<Duration, std::chrono::seconds> ||
                            std::same_as<Duration, std::chrono::milliseconds> ||
                            std::same_as<Duration, std::chrono::microseconds> ||
                            std::same_as<Duration, std::chrono::nanoseconds>;

}  // namespace detail

/// An instant, read and printed as a number of `Unit`s since 1970, with an exact fraction. It is a
/// `std::chrono::sys_time<Precision>`.
template <detail::decimal_time_unit Unit,
          detail::decimal_time_unit Precision = std::chrono::nanoseconds>
  requires std::convertible_to<Unit, Precision>
class epoch_time : public detail::spelled_time<epoch_time<Unit, Precision>, Precision> {
 public:
  using detail::spelled_time<epoch_time, Precision>::spelled_time;
};

using epoch_seconds = epoch_time<std::chrono::seconds>;
using epoch_milliseconds = epoch_time<std::chrono::milliseconds>;
using epoch_microseconds = epoch_time<std::chrono::microseconds>;
using epoch_nanoseconds = epoch_time<std::chrono::nanoseconds>;

template <class Unit, class Precision>
struct value_traits<epoch_time<Unit, Precision>> {
 private:
  using type = epoch_time<Unit, Precision>;
  static constexpr auto ticks_per_unit = static_cast<std::uint64_t>(Precision(Unit(1)).count());
  static constexpr int scale = static_cast<int>(
      std::ranges::find(detail::powers_of_ten, ticks_per_unit) - detail::powers_of_ten.begin());
  using number = value_traits<decimal<scale>>;

 public:
  static constexpr bool is_number = true;
  static constexpr std::string_view alphabet = number::alphabet;

  static std::optional<type> parse(std::string_view raw_field) {
    return number::parse(raw_field).transform(
        [](decimal<scale> count) { return from_ticks(count.units()); });
  }

  [[gnu::always_inline]] static bool parse_quickly(std::string_view raw_field, type& value) {
    std::size_t const point = std::min(
        raw_field.size(),
        detail::find_byte(raw_field, [](detail::byte_vector bytes) { return bytes == '.'; }));
    std::size_t const decimals = point == raw_field.size() ? 0 : raw_field.size() - point - 1;
    std::uint64_t whole = 0;
    std::uint64_t fraction = 0;
    if (!detail::read_digits(raw_field.data(), point, whole) ||
        whole >= INT64_MAX / ticks_per_unit || std::cmp_greater(decimals, scale) ||
        (point != raw_field.size() &&
         !detail::read_digits(raw_field.data() + point + 1, decimals, fraction)))
      return false;
    value = from_ticks(static_cast<std::int64_t>(
        whole * ticks_per_unit + fraction * detail::powers_of_ten[scale - decimals]));
    return true;
  }

  static std::string expected() {
    constexpr std::array names{"seconds", "milliseconds", "microseconds", "nanoseconds"};
    constexpr std::size_t index =
        (Unit::period::den > 1) + (Unit::period::den > 1000) + (Unit::period::den > 1'000'000);
    return detail::format_message(
        "a number of {} since 1970, of at most {} and with at most {} decimals. Check the unit and "
        "the precision of its epoch_time",
        names[index], INT64_MAX / ticks_per_unit, scale);
  }

  /// With no zeros at the end of its fraction.
  static void print(type value, text_buffer& out) {
    number::print(decimal<scale>::from_units(value.time_since_epoch().count()), out);
    if constexpr (scale != 0) detail::trim_fraction_zeros(out);
  }

  static std::uint64_t to_key(type value) {
    return value_traits<Precision>::to_key(value.time_since_epoch());
  }
  static type from_key(std::uint64_t key) {
    return from_ticks(value_traits<Precision>::from_key(key).count());
  }

 private:
  static type from_ticks(std::int64_t ticks) {
    return std::chrono::sys_time<Precision>(Precision(ticks));
  }
};

}  // namespace sluice
