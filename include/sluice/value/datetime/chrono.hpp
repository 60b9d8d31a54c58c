#pragma once

#include <chrono>
#include <compare>
#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <sluice/schema/field.hpp>
#include <sluice/value/datetime/date_resolution.hpp>
#include <sluice/value/datetime/timestamp.hpp>
#include <sluice/value/traits.hpp>

// The time points of <chrono> are values too, so that a function may return one.
namespace sluice {

template <>
struct value_traits<std::chrono::sys_days>
    : detail::patterned_traits<std::chrono::sys_days, "yyyy-MM-dd", std::chrono::days> {};

namespace detail {

/// It prints in `Pattern`, and reads any ISO 8601 time that `Duration` holds exactly.
template <class Duration, literal Pattern>
struct iso_traits : patterned_traits<std::chrono::sys_time<Duration>, Pattern, Duration> {
  using time = std::chrono::sys_time<Duration>;

  static std::optional<time> parse(std::string_view raw_field) {
    auto const parts = date_reader::read_iso(raw_field);
    time value;
    if (!parts || !holds_fraction(*parts) || !parts->to_time(value)) return std::nullopt;
    return value;
  }

  static bool parse_quickly([[maybe_unused]] std::string_view raw_field,
                            [[maybe_unused]] time& value) {
    if constexpr (has_date_lanes<"yyyy-MM-dd HH:mm:ss", Duration>) {
      constexpr std::size_t prefix_size = 19;
      // An offset can carry the first or the last year out of the range.
      if (raw_field.size() < prefix_size || raw_field.starts_with("0000") ||
          raw_field.starts_with("9999"))
        return false;
      std::string_view const prefix(raw_field.data(), prefix_size);
      if (!(raw_field[10] == 'T'
                ? patterned_traits<time, "yyyy-MM-dd'T'HH:mm:ss", Duration>::parse_quickly(prefix,
                                                                                           value)
                : patterned_traits<time, "yyyy-MM-dd HH:mm:ss", Duration>::parse_quickly(prefix,
                                                                                         value)))
        return false;
      if (raw_field.size() == prefix_size) return true;
      auto const suffix = date_reader::read_iso_suffix(raw_field.substr(prefix_size));
      if (!suffix || !holds_fraction(*suffix)) return false;
      value += std::chrono::duration_cast<Duration>(std::chrono::nanoseconds(suffix->nanosecond)) -
               std::chrono::minutes(suffix->offset_minutes);
      return true;
    } else {
      return false;
    }
  }

  static std::string expected() {
    return format_message("a date and time that exists, in ISO 8601 and with at most {} decimals",
                          compiled_pattern<Pattern>.fraction_digits());
  }

 private:
  static bool holds_fraction(date_parts const& parts) {
    std::chrono::nanoseconds const fraction(parts.nanosecond);
    return std::chrono::duration_cast<Duration>(fraction) == fraction;
  }
};

/// A date, a timestamp, or any other `sys_time`.
template <class T>
concept instant = std::derived_from<T, std::chrono::sys_time<typename T::duration>>;

template <class T, class Other>
concept same_unit_instant =
    instant<T> && instant<Other> && std::is_same_v<typename T::duration, typename Other::duration>;

/// Gives the `std::type_identity` of the first of these times that prints the finest parts.
template <class First, class Second = First, class... Later>
constexpr auto select_finest_time() {
  using finer =
      std::conditional_t<(printed_resolution<Second> < printed_resolution<First>), Second, First>;
  if constexpr (sizeof...(Later) == 0) {
    return std::type_identity<finer>{};
  } else {
    return select_finest_time<finer, Later...>();
  }
}

}  // namespace detail

// These only say what to write instead.
template <detail::instant T, std::convertible_to<std::string_view> Text>
std::strong_ordering operator<=>(T const& /*time*/, Text const& /*text*/) {
  static_assert(!detail::instant<T>,
                "sluice: a date or a timestamp does not compare with text. With "
                "std::chrono_literals, write a constant as date(2024y / 1 / 31).");
  return std::strong_ordering::equal;
}
template <detail::instant T, std::convertible_to<std::string_view> Text>
bool operator==(T const& time, Text const& text) {
  return std::is_eq(time <=> text);
}

template <class Duration>
  requires(!std::same_as<Duration, std::chrono::days> &&
           std::convertible_to<Duration, std::chrono::seconds>)
struct value_traits<std::chrono::sys_time<Duration>>
    : detail::iso_traits<Duration, "yyyy-MM-dd'T'HH:mm:ssX"> {};

template <>
struct value_traits<std::chrono::sys_time<std::chrono::milliseconds>>
    : detail::iso_traits<std::chrono::milliseconds, "yyyy-MM-dd'T'HH:mm:ss.SSSX"> {};

template <>
struct value_traits<std::chrono::sys_time<std::chrono::microseconds>>
    : detail::iso_traits<std::chrono::microseconds, "yyyy-MM-dd'T'HH:mm:ss.SSSSSSX"> {};

template <>
struct value_traits<std::chrono::sys_time<std::chrono::nanoseconds>>
    : detail::iso_traits<std::chrono::nanoseconds, "yyyy-MM-dd'T'HH:mm:ss.SSSSSSSSSX"> {};

}  // namespace sluice
