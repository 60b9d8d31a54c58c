#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/support/ascii.hpp>

// Date patterns, in the letters of Java's SimpleDateFormat, compiled and checked.
namespace sluice::detail {

/// A run of one pattern letter or, where `count` is 0, one byte that stands for itself.
struct date_token {
  char letter = 0;
  std::uint8_t count = 0;

  [[nodiscard]] constexpr bool is_literal() const { return count == 0; }
  [[nodiscard]] constexpr bool is_month_name() const { return letter == 'M' && count >= 3; }
  /// One that is printed as `+0900`.
  [[nodiscard]] constexpr bool is_offset() const { return letter == 'Z' && !is_literal(); }
  [[nodiscard]] constexpr bool is_number() const {
    return !is_literal() && !is_month_name() &&
           std::string_view("yMdDHkhKmsS").find(letter) != std::string_view::npos;
  }
};

enum class pattern_error : std::uint8_t {
  none,
  week_year,
  day_of_year_with_month,
  hour_without_marker,
  unknown_letter,
  repeated_part,
  missing_part,
  unreadable,
};

class date_pattern {
 public:
  constexpr explicit date_pattern(std::string_view text) {
    bool quoted = false;
    while (!text.empty() && size_ < tokens_.size()) {
      std::size_t length = 1;
      if (text.starts_with("''")) {
        tokens_[size_++] = {'\''};
        length = 2;
      } else if (text[0] == '\'') {
        quoted = !quoted;
      } else if (quoted || !is_letter(text[0])) {
        tokens_[size_++] = {text[0]};
      } else {
        while (length < text.size() && text[length] == text[0]) ++length;
        tokens_[size_++] = {text[0], static_cast<std::uint8_t>(length)};
      }
      text.remove_prefix(length);
    }
    complete_ = text.empty() && !quoted;
  }

  [[nodiscard]] constexpr std::size_t size() const { return size_; }
  [[nodiscard]] constexpr date_token const* begin() const { return tokens_.data(); }
  [[nodiscard]] constexpr date_token const* end() const { return tokens_.data() + size_; }
  /// Past either end, a literal that matches nothing.
  constexpr date_token operator[](std::size_t index) const {
    return index < size_ ? tokens_[index] : date_token{};
  }

  /// How many of its tokens are one of these letters.
  [[nodiscard]] constexpr int uses(std::string_view letters) const {
    int found = 0;
    for (date_token const token : *this) {
      if (!token.is_literal() && letters.find(token.letter) != std::string_view::npos) ++found;
    }
    return found;
  }

  [[nodiscard]] constexpr int fraction_digits() const {
    for (date_token const token : *this) {
      if (token.letter == 'S' && !token.is_literal()) return token.count;
    }
    return 0;
  }

  /// Whether its finest part is a month or a year.
  [[nodiscard]] constexpr bool is_coarser_than_day() const { return uses("dDHkhK") == 0; }

  /// Whether the token at `index` is the point or comma between the seconds and their fraction.
  [[nodiscard]] constexpr bool has_fraction_point_at(std::size_t index) const {
    date_token const point = (*this)[index];
    date_token const next = (*this)[index + 1];
    return point.is_literal() && (point.letter == '.' || point.letter == ',') &&
           next.letter == 'S' && !next.is_literal();
  }

  [[nodiscard]] constexpr pattern_error get_error() const {
    auto const has = [this](std::string_view letters) { return uses(letters) > 0; };
    if (has("Y")) return pattern_error::week_year;
    if (has("D") && has("M")) return pattern_error::day_of_year_with_month;
    if (has("hK") != has("a")) return pattern_error::hour_without_marker;
    if (has("ABCFGIJLNOPQRTUVWbcefgijlnopqrtuvwx")) return pattern_error::unknown_letter;
    for (std::string_view const part : {"y", "M", "dD", "E", "HkhK", "m", "s", "S", "a", "ZXz"}) {
      if (uses(part) > 1) return pattern_error::repeated_part;
    }
    if ((has("S") && !has("s")) || (has("sZXz") && !has("m")) || (has("m") && !has("HkhK")) ||
        (has("HkhKE") && !has("dD")) || (has("d") && !has("M")) || !has("yMD")) {
      return pattern_error::missing_part;
    }
    for (date_token const token : *this) {
      if (token.count > longest_run(token.letter)) return pattern_error::unreadable;
    }
    return complete_ ? pattern_error::none : pattern_error::unreadable;
  }

 private:
  static constexpr int longest_run(char letter) {
    switch (letter) {
      case 'S': return 9;
      case 'y':
      case 'M':
      case 'E': return 4;
      case 'D':
      case 'X':
      case 'Z':
      case 'z': return 3;
      default: return 2;
    }
  }

  std::array<date_token, 64> tokens_{};
  std::size_t size_ = 0;
  bool complete_ = false;
};

template <literal Pattern>
inline constexpr date_pattern compiled_pattern{Pattern.view()};

namespace diagnostic {
constexpr std::string_view describe_pattern_error(pattern_error cause) {
  using enum pattern_error;
  switch (cause) {
    case week_year:
      return "Y in the date pattern {} is the week-based year. Write yyyy for the year.";
    case day_of_year_with_month:
      return "D in the date pattern {} is the day of the year. Write dd beside a month.";
    case hour_without_marker:
      return "h and K in the date pattern {} are 12-hour clocks, which go with a (AM or PM). Write "
             "HH without a for 24 hours.";
    case unknown_letter:
      return "the date pattern {} can have only the letters y M d D E H k h K m s S a Z X z. Put "
             "other letters in single quotes, as in 'T'.";
    case repeated_part:
      return "the date pattern {} names one part twice. MM is the month and mm the minute; ss is "
             "the second and SSS its fraction.";
    case missing_part:
      return "the date pattern {} skips a part. MM is the month and mm the minute; for a time "
             "without a date, use time_of_day. An offset needs minutes.";
    default:
      return "the date pattern {} has an unclosed quote, too many of one letter, or more than 64 "
             "parts.";
  }
}

template <literal Pattern>
struct bad_date_pattern : check_error {
  static constexpr std::string get_message() {
    return substitute(describe_pattern_error(compiled_pattern<Pattern>.get_error()),
                      {quote_name(Pattern.view())});
  }
};
}  // namespace diagnostic

template <literal Pattern, class Otherwise = accepted>
using check_pattern =
    std::conditional_t<compiled_pattern<Pattern>.get_error() == pattern_error::none, Otherwise,
                       diagnostic::bad_date_pattern<Pattern>>;

inline constexpr std::array<std::string_view, 12> month_names{
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};
inline constexpr std::array<std::string_view, 7> weekday_names{
    "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};

}  // namespace sluice::detail
