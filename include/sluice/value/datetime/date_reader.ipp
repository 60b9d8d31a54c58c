#pragma once

#include <algorithm>
#include <chrono>

#include <sluice/support/ascii.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/datetime/date_reader.hpp>
#include <sluice/value/number/digits.hpp>

namespace sluice::detail {

SLUICE_INLINE std::optional<date_parts> date_reader::read(date_pattern const& pattern,
                                                          std::string_view text, unsigned year) {
  date_reader reader(text, year);
  if (!reader.read_tokens(pattern) || !reader.rest_.empty() || !reader.resolve_parts())
    return std::nullopt;
  return reader.parts_;
}

SLUICE_INLINE std::optional<date_parts> date_reader::read_iso(std::string_view text) {
  static constexpr date_pattern day("yyyy-MM-dd");
  static constexpr date_pattern minute("HH:mm");
  date_reader reader(text, 0);
  std::string_view& rest = reader.rest_;
  if (!reader.read_tokens(day)) return std::nullopt;
  if (rest.empty()) return reader.parts_;
  if (!(consume(rest, "T") || consume(rest, " ")) || !reader.read_tokens(minute))
    return std::nullopt;
  // A fraction of a minute is not read.
  if (consume(rest, ":") ? !reader.number(1, 2, reader.parts_.second)
                         : rest.starts_with('.') || rest.starts_with(','))
    return std::nullopt;
  return reader.read_fraction_and_offset() ? std::optional(reader.parts_) : std::nullopt;
}

SLUICE_INLINE std::optional<date_parts> date_reader::read_iso_suffix(std::string_view text) {
  date_reader reader(text, 0);
  return reader.read_fraction_and_offset() ? std::optional(reader.parts_) : std::nullopt;
}

inline bool date_reader::read_fraction_and_offset() {
  if ((consume(rest_, ".") || consume(rest_, ",")) && !fraction(9, true)) return false;
  if (rest_.empty()) return true;
  consume(rest_, " ");
  return offset() && rest_.empty();
}

inline bool date_reader::read_tokens(date_pattern const& pattern) {
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    // Many programs leave out a fraction that is zero, with its point.
    if (pattern.has_fraction_point_at(i) && !rest_.starts_with(pattern[i].letter)) {
      ++i;
    } else if (!token(pattern[i - 1], pattern[i], pattern[i + 1])) {
      return false;
    }
  }
  return true;
}

SLUICE_INLINE bool date_reader::token(date_token before, date_token token, date_token after) {
  if (token.is_literal()) {
    if (!consume(rest_, {&token.letter, 1})) return false;
    // Syslog pads a one-digit day with a second space.
    if (token.letter == ' ' && after.is_number()) consume(rest_, " ");
    return true;
  }
  // Numbers that touch can only be told apart by their widths.
  bool const fixed = before.is_number() || after.is_number();
  std::size_t const min_count = fixed ? std::max<std::size_t>(token.count, 2) : 1;
  switch (token.letter) {
    case 'y': return year(token.count);
    case 'M':
      return token.count >= 3 ? name(month_names, parts_.month)
                              : number(min_count, 2, parts_.month);
    case 'd': return number(min_count, 2, parts_.day);
    case 'D': return number(fixed ? 3 : 1, 3, day_of_year_) && day_of_year_ > 0;
    case 'E': return name(weekday_names, weekday_);
    case 'H': return number(min_count, 2, parts_.hour);
    case 'k': return hour(min_count, 1, 24);
    case 'h': return hour(min_count, 1, 12);
    case 'K': return hour(min_count, 0, 12);
    case 'm': return number(min_count, 2, parts_.minute);
    case 's': return number(min_count, 2, parts_.second);
    case 'S': return fraction(token.count, before.letter == '.' || before.letter == ',');
    case 'a': return (afternoon_ = consume(rest_, "PM")) || consume(rest_, "AM");
    default: return offset();
  }
}

SLUICE_INLINE bool date_reader::number(std::size_t min_count, std::size_t max_count,
                                       unsigned& value) {
  std::size_t count = 0;
  for (value = 0; count < std::min(max_count, rest_.size()) && is_digit(rest_[count]); ++count) {
    value = value * 10 + static_cast<unsigned>(rest_[count] - '0');
  }
  rest_.remove_prefix(count);
  return count >= min_count;
}

SLUICE_INLINE bool date_reader::fraction(std::size_t digits, bool after_point) {
  std::size_t const available = rest_.size();
  if (!number(after_point ? 1 : digits, digits, parts_.nanosecond)) return false;
  parts_.nanosecond *= static_cast<unsigned>(powers_of_ten[9 - (available - rest_.size())]);
  while (after_point && rest_.starts_with('0')) rest_.remove_prefix(1);
  return true;
}

SLUICE_INLINE bool date_reader::name(std::span<std::string_view const> names, unsigned& value) {
  for (value = 1; value <= names.size(); ++value) {
    std::string_view const whole = names[value - 1];
    if (consume(rest_, whole) || consume(rest_, whole.substr(0, 3))) return true;
  }
  return false;
}

SLUICE_INLINE bool date_reader::offset() {
  if (consume(rest_, "Z")) return true;
  bool const named = consume(rest_, "UTC") || consume(rest_, "GMT");
  bool const west = consume(rest_, "-");
  if (!west && !consume(rest_, "+")) return named;
  unsigned hours = 0;
  unsigned minutes = 0;
  if (!number(2, 2, hours)) return false;
  bool const has_minutes = consume(rest_, ":") || (!rest_.empty() && is_digit(rest_[0]));
  if (has_minutes && !number(2, 2, minutes)) return false;
  parts_.offset_minutes = static_cast<int>(hours * 60 + minutes) * (west ? -1 : 1);
  return hours < 24 && minutes < 60;
}

inline bool date_reader::resolve_parts() {
  using namespace std::chrono;
  if (afternoon_) parts_.hour += 12;
  if (day_of_year_ != 0) {
    auto const day = date_parts::of(sys_days(parts_.calendar_day()) + days(day_of_year_ - 1));
    if (day.year != parts_.year) return false;
    parts_.month = day.month;
    parts_.day = day.day;
  }
  return weekday_ == 0 || weekday(sys_days(parts_.calendar_day())) == weekday(weekday_ - 1);
}

}  // namespace sluice::detail
