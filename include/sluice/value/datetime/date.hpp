#pragma once

#include <array>
#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/value/datetime/date_pattern.hpp>
#include <sluice/value/datetime/date_reader.hpp>
#include <sluice/value/datetime/timestamp.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

namespace detail {

namespace diagnostic {
template <literal Pattern>
struct time_in_date_pattern : check_error {
  static constexpr std::string get_message() {
    return substitute("date_as holds no time or offset. Use timestamp for the pattern {}.",
                      {quote_name(Pattern.view())});
  }
};
}  // namespace diagnostic

template <literal Pattern>
using check_date_pattern =
    check_pattern<Pattern, std::conditional_t<compiled_pattern<Pattern>.uses("HkhKZXz") == 0,
                                              accepted, diagnostic::time_in_date_pattern<Pattern>>>;

/// A `std::chrono::sys_days` whose arithmetic gives a `Self`, where that loses no digits.
template <class Self>
class calendar_day : public std::chrono::sys_days {
 public:
  constexpr calendar_day() = default;
  constexpr calendar_day(std::chrono::sys_days day) : std::chrono::sys_days(day) {}
  constexpr calendar_day(std::chrono::year_month_day day) : std::chrono::sys_days(day) {}

  friend constexpr auto operator+(Self const& day, std::chrono::days const& later) {
    return shifted_time_t<Self, std::chrono::days>(
        std::chrono::sys_days(day.time_since_epoch() + later));
  }
  friend constexpr auto operator-(Self const& day, std::chrono::days const& earlier) {
    return day + -earlier;
  }
};

}  // namespace detail

/// A day, as a `std::chrono::sys_days`. It reads the spellings that can mean only one day (year
/// first, or with the month's name) and prints as 2010-04-15.
class date : public detail::calendar_day<date> {
 public:
  using calendar_day::calendar_day;
};

/// A day that is read and printed in one pattern, such as `dd/MM/yyyy`.
template <literal Pattern>
class date_as : public detail::calendar_day<date_as<Pattern>> {
  using checked = detail::error_reporter<detail::check_date_pattern<Pattern>>;

 public:
  using detail::calendar_day<date_as>::calendar_day;

  /// What a field keeps of `day`.
  friend constexpr date_as drop_unprinted_parts(date_as const& day) {
    return detail::truncate_to_pattern<Pattern, std::chrono::days>(day);
  }
};

template <literal Pattern>
struct detail::type_check<date_as<Pattern>>
    : std::type_identity<detail::check_date_pattern<Pattern>> {};

template <literal Pattern>
struct value_traits<date_as<Pattern>>
    : detail::patterned_traits<date_as<Pattern>, Pattern, std::chrono::days> {};

template <>
struct value_traits<date> : detail::patterned_traits<date, "yyyy-MM-dd", std::chrono::days> {
  static std::optional<date> parse(std::string_view raw_field) {
    using detail::date_pattern;
    static constexpr std::array spellings{
        date_pattern("yyyy-M-d"),       date_pattern("yyyy/M/d"),     date_pattern("yyyy.M.d"),
        date_pattern("yyyyMMdd"),       date_pattern("yyyy年M月d日"), date_pattern("yyyy-MMM-d"),
        date_pattern("d MMM yyyy"),     date_pattern("d-MMM-yyyy"),   date_pattern("d/MMM/yyyy"),
        date_pattern("dMMMyyyy"),       date_pattern("MMM d, yyyy"),  date_pattern("MMM d yyyy"),
        date_pattern("E, MMM d, yyyy"), date_pattern("E, d MMM yyyy")};

    raw_field = without_midnight(raw_field);
    for (auto const& spelling : spellings) {
      auto const parts = detail::date_reader::read(spelling, raw_field, 0);
      if (std::chrono::sys_days day; parts && parts->to_time(day)) return day;
    }
    return std::nullopt;
  }

  static std::string expected() {
    return "a date that exists, with its year first or its month by name. For another order, "
           "declare the field as date_as<\"dd/MM/yyyy\"> or the like";
  }

 private:
  /// Spreadsheets and data frames write a day as its first instant.
  static std::string_view without_midnight(std::string_view raw_field) {
    for (std::string_view const midnight :
         {" 00:00:00", "T00:00:00", " 00:00:00.000", "T00:00:00.000", "T00:00:00Z",
          "T00:00:00.000Z", " 00:00", " 0:00", " 0:00:00"}) {
      if (raw_field.ends_with(midnight))
        return raw_field.substr(0, raw_field.size() - midnight.size());
    }
    return raw_field;
  }
};

}  // namespace sluice
