#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

#include <sluice/value/datetime/date_parts.hpp>
#include <sluice/value/datetime/date_pattern.hpp>

namespace sluice::detail {

inline constexpr unsigned first_two_digit_year = 69;

/// Two-digit years run from 1969 to 2068, as in POSIX.
constexpr unsigned full_year(unsigned two_digits) {
  return two_digits + (two_digits < first_two_digit_year ? 2000 : 1900);
}

/// Reads every spelling that a pattern allows, a token at a time.
class date_reader {
 public:
  /// `year` serves where the pattern has none. The parts may still name a day that does not exist.
  static std::optional<date_parts> read(date_pattern const& pattern, std::string_view text,
                                        unsigned year);

  /// ISO 8601 as programs write it: a `T` or a space before the time, whose seconds, fraction and
  /// offset may each be missing. So may the whole time.
  static std::optional<date_parts> read_iso(std::string_view text);
  /// The part of that which follows the seconds.
  static std::optional<date_parts> read_iso_suffix(std::string_view text);

 private:
  date_reader(std::string_view text, unsigned year) : rest_(text), parts_{.year = year} {}

  bool read_tokens(date_pattern const& pattern);
  bool token(date_token before, date_token token, date_token after);
  bool read_fraction_and_offset();

  bool number(std::size_t min_count, std::size_t max_count, unsigned& value);

  bool year(std::size_t letters) {
    if (letters != 2) return number(4, 4, parts_.year);
    if (!number(2, 2, parts_.year)) return false;
    parts_.year = full_year(parts_.year);
    return true;
  }

  bool hour(std::size_t min_count, unsigned first, unsigned period) {
    if (!number(min_count, 2, parts_.hour) || parts_.hour - first >= period) return false;
    parts_.hour %= period;
    return true;
  }

  /// After a point, `.5` is half a second. Elsewhere only the full width is unambiguous.
  bool fraction(std::size_t digits, bool after_point);

  /// An English name, whole or in three letters, counted from 1.
  bool name(std::span<std::string_view const> names, unsigned& value);

  /// `Z`, `UTC`, `GMT`, `+09`, `+0900`, `+09:00` or `GMT+09:00`. Other zone names are ambiguous.
  bool offset();

  /// Applies the parts that depend on others.
  bool resolve_parts();

  std::string_view rest_;
  date_parts parts_;
  unsigned day_of_year_ = 0;
  unsigned weekday_ = 0;
  bool afternoon_ = false;
};

}  // namespace sluice::detail
