#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sluice/schema/field.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/datetime/date_pattern.hpp>
#include <sluice/value/number/digits.hpp>

// A value can be finer than its pattern: a timestamp counts milliseconds even if it shows minutes.
// A field must not be, or values that print alike would compare and group as different.
namespace sluice::detail {

/// The unit of the finest part of a pattern, or a day if that is a month or a year.
constexpr std::chrono::nanoseconds get_resolution(date_pattern const& pattern) {
  using namespace std::chrono_literals;
  if (pattern.uses("s") != 0)
    return std::chrono::nanoseconds(
        powers_of_ten[static_cast<std::size_t>(9 - pattern.fraction_digits())]);
  if (pattern.uses("m") != 0) return 1min;
  return pattern.uses("HkhK") != 0 ? 1h : 24h;
}

/// The unit of the finest part that the time `T` prints. A month or a year counts as the longest
/// duration.
template <class T>
inline constexpr std::chrono::nanoseconds printed_resolution = typename T::duration(1);
template <template <literal> class Time, literal Pattern>
inline constexpr std::chrono::nanoseconds printed_resolution<Time<Pattern>> =
    compiled_pattern<Pattern>.is_coarser_than_day() ? std::chrono::nanoseconds::max()
                                                    : get_resolution(compiled_pattern<Pattern>);

/// The type of a time `T` plus a `Length`: `T`, or a plain time point if `T` would not print the
/// difference.
template <class T, class Length>
using shifted_time_t =
    std::conditional_t<std::chrono::duration<std::int64_t, typename Length::period>(1) %
                               printed_resolution<T> ==
                           std::chrono::seconds(0),
                       T, std::chrono::sys_time<typename T::duration>>;

/// `time` without the parts that are finer than `Pattern`.
template <literal Pattern, class Duration>
constexpr std::chrono::sys_time<Duration> truncate_to_pattern(
    std::chrono::sys_time<Duration> time) {
  using namespace std::chrono;
  if constexpr (compiled_pattern<Pattern>.is_coarser_than_day()) {
    year_month_day const day(floor<days>(time));
    return sys_days(day.year() /
                    (compiled_pattern<Pattern>.uses("M") != 0 ? day.month() : January) / 1);
  } else {
    constexpr Duration resolution = ceil<Duration>(get_resolution(compiled_pattern<Pattern>));
    return time - (time.time_since_epoch() % resolution + resolution) % resolution;
  }
}

/// Whether the time `T` can hold parts that it does not print.
template <class T>
inline constexpr bool can_hide_parts = printed_resolution<T> > typename T::duration(1);

/// `time`, which a zone's offset has shifted, as a `T`. Throws if `T` would drop hours or minutes.
/// Only historical offsets have seconds.
template <class T>
T make_shifted_time(std::chrono::sys_time<typename T::duration> time) {
  if constexpr (can_hide_parts<T> && printed_resolution<T> > std::chrono::minutes(1)) {
    if (drop_unprinted_parts(T(time)) != std::chrono::floor<std::chrono::minutes>(time))
      fail(
          "the zone's offset gives a time that the timestamp's pattern cannot show. Convert it to "
          "a pattern with HH and mm first");
  }
  return T(time);
}

}  // namespace sluice::detail
