#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/datetime/date_pattern.hpp>
#include <sluice/value/datetime/date_reader.hpp>
#include <sluice/value/datetime/date_writer.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

/// A time on the clock, to the nanosecond. It prints as 13:05:00, with a fraction if it has one.
class time_of_day {
 public:
  constexpr time_of_day() = default;
  constexpr explicit time_of_day(std::chrono::nanoseconds since_midnight)
      : since_midnight_(since_midnight) {
    if (since_midnight.count() < 0 || since_midnight >= std::chrono::days(1)) {
      detail::fail("a time of day must be from 00:00 up to, but not including, 24:00");
    }
  }

  [[nodiscard]] constexpr std::chrono::nanoseconds since_midnight() const {
    return since_midnight_;
  }

  friend constexpr auto operator<=>(time_of_day, time_of_day) = default;
  friend constexpr std::chrono::nanoseconds operator-(time_of_day a, time_of_day b) {
    return a.since_midnight_ - b.since_midnight_;
  }

 private:
  std::chrono::nanoseconds since_midnight_{};
};

template <>
struct value_traits<time_of_day> {
  static constexpr std::string_view alphabet = ".:0123456789";

  static std::optional<time_of_day> parse(std::string_view raw_field) {
    using detail::date_pattern;
    static constexpr std::array spellings{
        date_pattern("H:m:s"),   date_pattern("H:m"),   date_pattern("H:m:s.SSSSSSSSS"),
        date_pattern("h:m:s a"), date_pattern("h:m a"), date_pattern("h:m:s.SSSSSSSSS a"),
        date_pattern("h:m:sa"),  date_pattern("h:ma")};

    for (auto const& spelling : spellings) {
      auto const parts = detail::date_reader::read(spelling, raw_field, 1970);
      if (instant time; parts && parts->to_time(time)) return time_of_day(time.time_since_epoch());
    }
    return std::nullopt;
  }

  static std::string expected() { return "a time of day, such as 13:05, 13:05:09.5 or 1:05 PM"; }

  static void print(time_of_day value, text_buffer& out);

  static std::uint64_t to_key(time_of_day value) {
    return static_cast<std::uint64_t>(value.since_midnight().count());
  }
  static time_of_day from_key(std::uint64_t key) {
    return time_of_day(std::chrono::nanoseconds(key));
  }

 private:
  using instant = std::chrono::sys_time<std::chrono::nanoseconds>;
};

}  // namespace sluice
