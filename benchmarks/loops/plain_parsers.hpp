#pragma once

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <istream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/fmt.hpp>

// What the plain loops and the range-v3 versions share.

namespace plain {

inline std::pair<std::string, std::string> cut_at(std::string const& line, char separator) {
  std::size_t const at = line.find(separator);
  if (at == std::string::npos) throw std::runtime_error("no separator in " + line);
  return {line.substr(0, at), line.substr(at + 1)};
}

template <class T = std::int64_t>
T number_in(std::string_view text) {
  T value{};
  auto const [end, fault] = std::from_chars(text.begin(), text.end(), value);
  if (fault != std::errc{} || end != text.end())
    throw std::runtime_error("not a number: " + std::string(text));
  return value;
}

inline std::int64_t day_in(std::string_view text) {
  auto const day = std::chrono::year(number_in<int>(text.substr(0, 4))) /
                   number_in<int>(text.substr(5, 2)) / number_in<int>(text.substr(8, 2));
  if (!day.ok()) throw std::runtime_error("not a day: " + std::string(text));
  return std::chrono::sys_days(day).time_since_epoch().count();
}

inline std::int64_t milliseconds_in(std::string_view text) {
  std::int64_t const minutes =
      (day_in(text) * 24 + number_in(text.substr(11, 2))) * 60 + number_in(text.substr(14, 2));
  return (minutes * 60 + number_in(text.substr(17, 2))) * 1000 + number_in(text.substr(20));
}

inline std::string gap_line(std::string const& key, std::int64_t time, std::int64_t gap) {
  std::chrono::year_month_day const day{
      std::chrono::sys_days(std::chrono::days(time / 86'400'000))};
  return fmt::format("{}\t{}/{:02}/{:02} {:02}:{:02}:{:02}.{:03}\t{}\n", key,
                     static_cast<int>(day.year()), static_cast<unsigned>(day.month()),
                     static_cast<unsigned>(day.day()), time / 3'600'000 % 24, time / 60'000 % 60,
                     time / 1000 % 60, time % 1000, gap);
}

/// One record of the reviews, whose last cell alone may be quoted.
struct review {
  std::int64_t id = 0;
  std::int64_t stars = 0;
  std::string day;
  std::string text;

  friend std::istream& operator>>(std::istream& in, review& to) {
    std::string cell;
    if (!std::getline(in, cell, ',')) return in;
    to.id = number_in(cell);
    std::getline(std::getline(in, cell, ','), cell, ',');
    to.stars = number_in(cell);
    std::getline(std::getline(in, to.day, ','), to.text);
    day_in(to.day);
    while (std::count(to.text.begin(), to.text.end(), '"') % 2 != 0 && std::getline(in, cell))
      to.text += '\n' + cell;
    return in;
  }

  [[nodiscard]] std::string line() const { return fmt::format("{},{},{}\n", id, day, text); }
};

}  // namespace plain
