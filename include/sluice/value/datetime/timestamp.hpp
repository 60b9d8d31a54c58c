#pragma once

#include <algorithm>
#include <chrono>
#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <sluice/schema/field.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/datetime/date_lanes.hpp>
#include <sluice/value/datetime/date_parts.hpp>
#include <sluice/value/datetime/date_pattern.hpp>
#include <sluice/value/datetime/date_reader.hpp>
#include <sluice/value/datetime/date_resolution.hpp>
#include <sluice/value/datetime/date_writer.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

namespace detail {

template <class T>
concept calendar_duration = std::ratio_equal_v<typename T::period, std::chrono::months::period> ||
                            std::ratio_equal_v<typename T::period, std::chrono::years::period>;

template <literal Pattern>
using pattern_duration =
    std::conditional_t<(compiled_pattern<Pattern>.fraction_digits() > 6), std::chrono::nanoseconds,
                       std::conditional_t<(compiled_pattern<Pattern>.fraction_digits() > 3),
                                          std::chrono::microseconds, std::chrono::milliseconds>>;

/// A `std::chrono::sys_time` whose arithmetic gives a `Self`, and so keeps its spelling, where that
/// loses no digits.
template <class Self, class Duration>
class spelled_time : public std::chrono::sys_time<Duration> {
 public:
  using duration = Duration;
  using time_point = std::chrono::sys_time<duration>;

  constexpr spelled_time() = default;
  template <std::convertible_to<duration> Coarser>
  constexpr spelled_time(std::chrono::sys_time<Coarser> time) : time_point(time) {}

  template <class Count, class Unit>
    requires(std::convertible_to<std::chrono::duration<Count, Unit>, duration> &&
             !calendar_duration<std::chrono::duration<Count, Unit>>)
  friend constexpr auto operator+(Self const& time,
                                  std::chrono::duration<Count, Unit> const& later) {
    return shifted_time_t<Self, std::chrono::duration<Count, Unit>>(
        time_point(time.time_since_epoch() + later));
  }
  template <class Count, class Unit>
    requires(std::convertible_to<std::chrono::duration<Count, Unit>, duration> &&
             !calendar_duration<std::chrono::duration<Count, Unit>>)
  friend constexpr auto operator-(Self const& time,
                                  std::chrono::duration<Count, Unit> const& earlier) {
    return time + -earlier;
  }
};

}  // namespace detail

/// An instant, read and printed in a SimpleDateFormat pattern, in UTC unless the text has an
/// offset. It is a `std::chrono::sys_time` in milliseconds, or finer if the pattern is.
template <literal Pattern>
class timestamp
    : public detail::spelled_time<timestamp<Pattern>, detail::pattern_duration<Pattern>> {
  using checked = detail::error_reporter<detail::check_pattern<Pattern>>;

 public:
  using detail::spelled_time<timestamp, detail::pattern_duration<Pattern>>::spelled_time;

  /// What a field keeps of `time`.
  friend constexpr timestamp drop_unprinted_parts(timestamp const& time) {
    return detail::truncate_to_pattern<Pattern, typename timestamp::duration>(time);
  }
};

namespace detail {

/// The traits of `T`, which is made from a `sys_time<Duration>` and written in `Pattern`.
template <class T, literal Pattern, class Duration>
struct patterned_traits {
  using time = std::chrono::sys_time<Duration>;
  static constexpr std::string_view pattern = Pattern.view();
  static constexpr std::string_view alphabet = date_alphabet<Pattern>.data();
  static constexpr bool needs_year = compiled_pattern<Pattern>.uses("y") == 0;

  /// `year` serves a pattern that has none.
  static std::optional<T> parse(std::string_view raw_field, std::optional<unsigned> year = {}) {
    if (needs_year && !year) return std::nullopt;
    auto const parts = date_reader::read(compiled_pattern<Pattern>, raw_field, year.value_or(0));
    time instant;
    if (!parts || !parts->to_time(instant)) return std::nullopt;
    return T(instant);
  }

  /// For a pattern with no year: in the latest year that puts it on or before `last_day`.
  static std::optional<T> parse_before(std::string_view raw_field, std::chrono::sys_days last_day) {
    constexpr int max_leap_day_gap = 8;
    int const last_year = static_cast<int>(std::chrono::year_month_day(last_day).year());
    for (int year = last_year; year >= std::max(last_year - max_leap_day_gap, 0); --year) {
      auto const value = parse(raw_field, static_cast<unsigned>(year));
      if (value && std::chrono::floor<std::chrono::days>(time(*value)) <= last_day) return value;
    }
    return std::nullopt;
  }

  template <std::size_t Count>
    requires has_date_lanes<Pattern, Duration>
  using lanes = date_lanes<Pattern, Duration, Count>;

  [[gnu::always_inline]] static bool parse_quickly([[maybe_unused]] std::string_view raw_field,
                                                   [[maybe_unused]] T& value) {
    if constexpr (has_date_lanes<Pattern, Duration>) {
      char const* const start = raw_field.data();
      std::uint64_t const size = raw_field.size();
      lanes<1> const read(&start, &size);
      value = T(time(Duration(static_cast<std::int64_t>(read.ticks))));
      return read.invalid == 0;
    } else {
      return false;
    }
  }

  static std::string expected() { return format_message("a date that exists, as {}", pattern); }

  [[gnu::always_inline]] static void print(T value, text_buffer& out) {
    write_date<Pattern, Duration>(value, out);
  }

  static std::uint64_t to_key(T value) { return ticks::to_key(value.time_since_epoch()); }
  static T from_key(std::uint64_t key) { return T(time(ticks::from_key(key))); }

 private:
  using ticks = value_traits<Duration>;
};

}  // namespace detail

template <literal Pattern>
struct detail::type_check<timestamp<Pattern>> : std::type_identity<detail::check_pattern<Pattern>> {
};

template <literal Pattern>
struct value_traits<timestamp<Pattern>>
    : detail::patterned_traits<timestamp<Pattern>, Pattern, detail::pattern_duration<Pattern>> {};

}  // namespace sluice
