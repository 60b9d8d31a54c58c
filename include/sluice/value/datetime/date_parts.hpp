#pragma once

#include <chrono>
#include <ratio>
#include <type_traits>

namespace sluice::detail {

constexpr bool is_printable(std::chrono::sys_days day) {
  using namespace std::chrono;
  constexpr sys_days first(year(0) / 1 / 1);
  constexpr sys_days last(year(9999) / 12 / 31);
  return day >= first && day <= last;
}

/// A date and time as text spells it.
struct date_parts {
  unsigned year = 1970;
  unsigned month = 1;
  unsigned day = 1;
  unsigned hour = 0;
  unsigned minute = 0;
  unsigned second = 0;
  unsigned nanosecond = 0;
  int offset_minutes = 0;  ///< East of UTC.

  [[nodiscard]] constexpr std::chrono::year_month_day calendar_day() const {
    return {std::chrono::year(static_cast<int>(year)), std::chrono::month(month),
            std::chrono::day(day)};
  }

  /// Stores the instant, unless there is no such time or `Duration` cannot reach it.
  template <class Duration>
  [[gnu::always_inline, gnu::flatten]] bool to_time(std::chrono::sys_time<Duration>& time) const {
    using namespace std::chrono;
    if (month - 1 >= 12 || day - 1 >= days_in_month() || hour > 23 || minute > 59 || second > 59) {
      return false;
    }
    sys_days const date = calendar_day();
    if constexpr (std::is_same_v<Duration, days>) {
      time = date;
    } else {
      seconds const whole = date.time_since_epoch() + seconds(hour * 3600 + minute * 60 + second) -
                            minutes(offset_minutes);
      // An offset can carry a time out of the years that can be printed.
      if (offset_minutes != 0 && !is_printable(floor<days>(sys_seconds(whole)))) return false;
      if constexpr (std::ratio_less_v<typename Duration::period, std::ratio<1>>) {
        if (abs(whole) >= duration_cast<seconds>(Duration::max())) return false;
      } else if (floor<Duration>(whole) != whole) {
        return false;
      }
      time = sys_time<Duration>(duration_cast<Duration>(whole) +
                                duration_cast<Duration>(nanoseconds(nanosecond)));
    }
    return true;
  }

  template <class Duration>
  [[gnu::always_inline, gnu::flatten]] static date_parts of(std::chrono::sys_time<Duration> time) {
    using namespace std::chrono;
    auto const date = floor<days>(time);
    year_month_day const calendar(date);
    auto const whole = duration_cast<seconds>(time - date);
    auto const clock = static_cast<unsigned>(whole.count());
    return {static_cast<unsigned>(static_cast<int>(calendar.year())),
            static_cast<unsigned>(calendar.month()),
            static_cast<unsigned>(calendar.day()),
            clock / 3600,
            clock / 60 % 60,
            clock % 60,
            static_cast<unsigned>(nanoseconds(time - date - whole).count())};
  }

 private:
  /// From a table of two bits a month, because `year_month_day::ok` branches on the day.
  [[nodiscard]] constexpr unsigned days_in_month() const {
    constexpr unsigned days_over_28 = 0b11'10'11'10'11'11'10'11'10'11'00'11'00;
    unsigned const usual = 28 + (days_over_28 >> (2 * month) & 3);
    return day > usual && month == 2 && calendar_day().year().is_leap() ? 29 : usual;
  }
};

}  // namespace sluice::detail
