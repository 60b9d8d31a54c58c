#pragma once

#include <array>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/expression/comparison.hpp>
#include <sluice/expression/describe.hpp>
#include <sluice/expression/durations.hpp>
#include <sluice/expression/expression.hpp>
#include <sluice/value/datetime/date_resolution.hpp>
#include <sluice/value/types.hpp>

// Functions of dates and timestamps. `part_of` and `cut_to` take an expression, or are the function
// of a `derive`.
namespace sluice {

/// Weeks are those of ISO 8601: they start on Monday, which is weekday 1, and belong to a
/// `week_year`.
enum class calendar : std::uint8_t {
  year,
  month,
  week,
  week_year,
  weekday,
  day,
  hour,
  minute,
  second,
  quarter
};

/// Gives its offset from UTC at an instant. See <sluice/time_zone.hpp>.
template <class Zone>
concept zone_like = requires(Zone const& zone, std::chrono::sys_seconds time) {
  { zone.offset_at(time) } -> std::same_as<std::chrono::seconds>;
};

namespace detail {

struct utc_zone {
  static constexpr std::chrono::seconds offset_at(std::chrono::sys_seconds /*time*/) { return {}; }
};

/// What the zone's clocks show, as if it were UTC. A date is the same day everywhere.
template <class Zone, instant T>
std::chrono::sys_seconds clock_time(Zone const& zone, T const& time) {
  auto const whole = std::chrono::floor<std::chrono::seconds>(time);
  return std::same_as<typename T::duration, std::chrono::days> ? whole
                                                               : whole + zone.offset_at(whole);
}

constexpr std::chrono::sys_days get_monday(std::chrono::sys_days day) {
  return day - (std::chrono::weekday(day) - std::chrono::Monday);
}

/// Calls `Function` with a time, and with what the zone's clocks show then.
template <class Function, class Zone = utc_zone>
struct on_clocks : scalar_function {
  static constexpr bool may_fail = Function::can_shift_time && !std::is_same_v<Zone, utc_zone>;
  static constexpr std::string_view keyword = Function::keyword;
  static std::string name() { return Function::name(); }

  Zone zone;

  template <zone_like Other>
  [[nodiscard]] on_clocks<Function, Other> in(Other other) const {
    return {{}, std::move(other)};
  }

  [[nodiscard]] auto get_state() const { return std::tie(zone); }

  auto operator()(instant auto const& time) const {
    return Function::of(time, clock_time(zone, time));
  }

  constexpr auto operator()(field_expression auto const& time) const {
    return make_expression(*this, time);
  }
};

constexpr std::string_view get_unit_name(calendar unit) {
  return std::array{"year", "month", "week",   "week_year", "weekday",
                    "day",  "hour",  "minute", "second",    "quarter"}[std::to_underlying(unit)];
}

constexpr unsigned get_quarter_index(std::chrono::month month) {
  return (static_cast<unsigned>(month) - 1) / 3;
}

template <calendar Unit>
struct calendar_part {
  static constexpr std::string_view keyword = "part_of";
  static constexpr bool can_shift_time = false;
  static std::string name() { return format_message("part_of<{}>", get_unit_name(Unit)); }
  static int of(auto const& /*time*/, std::chrono::sys_seconds shown) {
    using namespace std::chrono;
    sys_days const day = floor<days>(shown);
    sys_days const thursday = get_monday(day) + days(3);  // It decides a week's year.
    switch (Unit) {
      case calendar::year: return static_cast<int>(year_month_day(day).year());
      case calendar::month:
        return static_cast<int>(static_cast<unsigned>(year_month_day(day).month()));
      case calendar::week:
        return static_cast<int>(
            (thursday - sys_days(year_month_day(thursday).year() / 1 / 1)).count() / 7 + 1);
      case calendar::week_year: return static_cast<int>(year_month_day(thursday).year());
      case calendar::weekday: return static_cast<int>(weekday(day).iso_encoding());
      case calendar::day: return static_cast<int>(static_cast<unsigned>(year_month_day(day).day()));
      case calendar::hour: return static_cast<int>(floor<hours>(shown - day).count());
      case calendar::second: return static_cast<int>((shown - day).count() % 60);
      case calendar::quarter:
        return static_cast<int>(get_quarter_index(year_month_day(day).month())) + 1;
      default: return static_cast<int>(floor<minutes>(shown - day).count() % 60);
    }
  }
};

template <calendar Unit>
struct calendar_truncation {
  static constexpr std::string_view keyword = "cut_to";
  static constexpr bool can_shift_time =
      Unit == calendar::hour || Unit == calendar::minute || Unit == calendar::second;
  static std::string name() { return format_message("cut_to<{}>", get_unit_name(Unit)); }
  template <class T>
  static auto of([[maybe_unused]] T const& time, std::chrono::sys_seconds shown) {
    using namespace std::chrono;
    if constexpr (can_shift_time) {
      using unit =
          std::conditional_t<Unit == calendar::hour, hours,
                             std::conditional_t<Unit == calendar::minute, minutes, seconds>>;
      return make_shifted_time<T>(
          floor<typename T::duration>(floor<seconds>(time) - (shown - floor<unit>(shown))));
    } else {
      year_month_day const day(floor<days>(shown));
      return Unit == calendar::year ? date(day.year() / 1 / 1)
             : Unit == calendar::quarter
                 ? date(day.year() / month(3 * get_quarter_index(day.month()) + 1) / 1)
             : Unit == calendar::month ? date(day.year() / day.month() / 1)
             : Unit == calendar::week  ? date(get_monday(day))
                                       : date(day);
    }
  }
};

struct month_addition : scalar_function {
  static constexpr std::string_view name() { return "add_months"; }

  template <instant T>
  T operator()(T const& time, integer auto month_count) const {
    return add_months(time, std::in_range<std::int64_t>(month_count)
                                ? static_cast<std::int64_t>(month_count)
                                : INT64_MAX);
  }
};

/// The number of months since January 1970.
template <instant T>
std::int64_t get_month_index(T const& time) {
  std::chrono::year_month_day const day(std::chrono::floor<std::chrono::days>(time));
  return (day.year() / day.month() - std::chrono::year(1970) / 1).count();
}

template <class Unit>
struct time_difference : scalar_function {
  static constexpr std::string_view keyword = "date_difference";
  static std::string name() {
    return format_message("date_difference<{}>",
                          describe_node(constant_operand<Unit>{Unit(1)}).text);
  }

  template <instant A, instant B>
  std::int64_t operator()(A const& start, B const& end) const {
    using unit = std::chrono::duration<std::int64_t, typename Unit::period>;
    if constexpr (calendar_duration<Unit>) {
      if (is_less(end, start)) return -(*this)(end, start);
      std::int64_t count = get_month_index(end) - get_month_index(start);
      if (is_less(end, add_months(start, count))) --count;
      return count / std::chrono::months(Unit(1)).count();
    } else {
      return make_duration<unit>(count_in<unit>(subtraction{}(end, start))).count();
    }
  }
};

struct time_bucketing : scalar_function {
  static constexpr std::string_view name() { return "time_bucket"; }

  template <instant T, class Width>
    requires calendar_duration<Width> ||
             (fixed_duration<Width> && std::convertible_to<Width, typename T::duration>)
  [[gnu::always_inline]] auto operator()(T const& time, Width /*width*/) const {
    using namespace std::chrono;
    using unit = typename T::duration;
    if constexpr (calendar_duration<Width>) {
      auto const index = floor<Width>(months(get_month_index(time)));
      return shift_time(
          T(), sys_days(year(1970) / 1 / 1 + (index - get_excess(index))).time_since_epoch(), 1);
    } else {
      // 1970 starts on a Thursday, three days into its week.
      using length = duration<std::int64_t, typename Width::period>;
      auto const shifted = add_durations(time.time_since_epoch(), days(is_weeks ? 3 : 0), 1);
      length const whole = floor<length>(shifted);
      return shift_time(shifted_time_t<T, Width>(time),
                        unit(shifted - whole) + unit(get_excess(whole)), -1);
    }
  }

  [[nodiscard]] auto get_state() const { return name(); }

  reciprocal count;  ///< Of the width.
  bool is_weeks;

 private:
  /// How far `value` is above a multiple of the width, in the same unit.
  template <class Length>
  [[nodiscard, gnu::always_inline]] Length get_excess(Length value) const {
    std::uint64_t const remainder = count.get_remainder(get_magnitude(value.count()));
    return Length(value.count() < 0 && remainder != 0 ? count.divisor - remainder : remainder);
  }
};

}  // namespace detail

/// The number of a part of a date or timestamp. `.in(zone)` takes it from a zone's clocks, and not
/// UTC's.
template <calendar Unit>
inline constexpr detail::on_clocks<detail::calendar_part<Unit>> part_of{};

/// The start of a year, quarter, month, week or day, as a `date`, or of a shorter unit, as the same
/// type of timestamp. `.in(zone)` goes by a zone's clocks.
template <calendar Unit>
  requires(Unit != calendar::weekday && Unit != calendar::week_year)
inline constexpr detail::on_clocks<detail::calendar_truncation<Unit>> cut_to{};

/// Moves by calendar months, as the function of values does.
template <class Time, class Count>
  requires expression_operands<Time, Count>
constexpr auto add_months(Time const& time, Count const& count) {
  return detail::make_expression(detail::month_addition{}, time, count);
}

/// The whole `Unit`s from `start` to `end`, rounded towards zero. Months and years are the
/// calendar's.
template <class Unit, class Start, class End>
  requires detail::is_duration<Unit> && expression_operands<Start, End>
constexpr auto date_difference(Start const& start, End const& end) {
  return detail::make_expression(detail::time_difference<Unit>{}, start, end);
}

/// The start of the interval of `width` that holds `time`. Intervals count from 1970 in UTC, and
/// whole weeks from the Monday before. Months and years are the calendar's.
template <field_expression Time, std::integral Count, class Period>
constexpr auto time_bucket(Time const& time, std::chrono::duration<Count, Period> width) {
  constexpr std::int64_t max_years = 200;
  if (width.count() <= 0 ||
      width > std::chrono::duration<double, std::chrono::years::period>(max_years))
    detail::fail("time_bucket: width must be positive and at most {} years, but its count is {}",
                 max_years, width.count());
  bool const is_weeks = (width % std::chrono::weeks(1)).count() == 0;
  return detail::make_expression(
      detail::time_bucketing{
          {}, detail::reciprocal(static_cast<std::uint64_t>(width.count())), is_weeks},
      time, width);
}

}  // namespace sluice
