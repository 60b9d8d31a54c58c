#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/datetime/chrono.hpp>
#include <sluice/value/datetime/timestamp.hpp>

namespace sluice {

namespace detail {

/// A `date`, a `date_as`, a `timestamp` or an `epoch_time`.
template <class T>
concept patterned_instant =
    instant<T> && !std::same_as<T, std::chrono::sys_time<typename T::duration>>;

}  // namespace detail

/// The same day of the month and time of day, `month_count` months later or, if that is negative,
/// earlier. A day past the end of the resulting month becomes its last day.
template <detail::instant T>
constexpr T add_months(T const& time, std::int64_t month_count) {
  using namespace std::chrono;
  constexpr std::int64_t max_month_count = 12 * 10'000;
  if (month_count < -max_month_count || month_count > max_month_count)
    detail::fail<overflow_error>("add_months: month_count must be within 10,000 years, but is {}",
                                 month_count);
  sys_days const start = floor<days>(time);
  year_month_day const shifted = year_month_day(start) + months(month_count);
  sys_days const end =
      shifted.ok() ? sys_days(shifted) : sys_days(shifted.year() / shifted.month() / last);
  using duration = T::duration;
  if (abs(end.time_since_epoch()) >= duration_cast<days>(duration::max()))
    detail::fail<overflow_error>("add_months: the result does not fit the timestamp's type");
  return T(sys_time<duration>(end + duration(time - start)));
}

// A month or a year of <chrono> is an average length, so adding one would give a time of day.
template <detail::patterned_instant T, detail::calendar_duration Duration>
T operator+(T const& time, Duration const& /*count*/) {
  static_assert(detail::reported<T>,
                "sluice: std::chrono::months and years are average lengths, and not calendar "
                "months. Write add_months(time, 3).");
  return time;
}
template <detail::patterned_instant T, detail::calendar_duration Duration>
T operator+(Duration const& count, T const& time) {
  return time + count;
}
template <detail::patterned_instant T, detail::calendar_duration Duration>
T operator-(T const& time, Duration const& count) {
  return time + count;
}
template <detail::patterned_instant T, detail::calendar_duration Duration>
T& operator+=(T& time, Duration const& count) {
  return time = time + count;
}
template <detail::patterned_instant T, detail::calendar_duration Duration>
T& operator-=(T& time, Duration const& count) {
  return time = time + count;
}

}  // namespace sluice
