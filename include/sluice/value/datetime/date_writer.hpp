#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <sluice/schema/field.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/datetime/date_parts.hpp>
#include <sluice/value/datetime/date_pattern.hpp>
#include <sluice/value/number/digits.hpp>

namespace sluice::detail {

/// Writes exactly `Width` digits, two at a time from a table.
template <std::size_t Width>
[[gnu::always_inline]] inline char* write_padded(char* to, unsigned value) {
  static constexpr auto pairs = [] {
    std::array<std::uint16_t, 100> table{};
    for (unsigned i = 0; i < 100; ++i) {
      table[i] = static_cast<std::uint16_t>(('0' + i / 10) | ('0' + i % 10) << 8);
    }
    return table;
  }();
  if constexpr (Width == 1) {
    *to = static_cast<char>('0' + value);
  } else if constexpr (Width == 2) {
    store(to, pairs[value]);
  } else {
    write_padded<2>(write_padded<Width - 2>(to, value / 100), value % 100);
  }
  return to + Width;
}

inline char* write_text(char* to, std::string_view text) {
  return std::copy(text.begin(), text.end(), to);
}

/// The number that a numeric token stands for.
constexpr unsigned date_number(date_token token, date_parts const& parts) {
  using namespace std::chrono;
  switch (token.letter) {
    case 'y': return token.count == 2 ? parts.year % 100 : parts.year;
    case 'M': return parts.month;
    case 'd': return parts.day;
    case 'D': {
      auto const day = parts.calendar_day();
      return static_cast<unsigned>((sys_days(day) - sys_days(day.year() / 1 / 1)).count()) + 1;
    }
    case 'H': return parts.hour;
    case 'k': return (parts.hour + 23) % 24 + 1;
    case 'h': return (parts.hour + 11) % 12 + 1;
    case 'K': return parts.hour % 12;
    case 'm': return parts.minute;
    case 's': return parts.second;
    default: return parts.nanosecond / static_cast<unsigned>(powers_of_ten[9 - token.count]);
  }
}

/// The text that any other token stands for. Times print in UTC.
constexpr std::string_view get_token_text(date_token token, date_parts const& parts) {
  std::size_t const letters = token.count > 3 ? std::string_view::npos : 3;
  switch (token.letter) {
    case 'M': return month_names[parts.month - 1].substr(0, letters);
    case 'E': {
      std::chrono::weekday const day(std::chrono::sys_days(parts.calendar_day()));
      return weekday_names[day.c_encoding()].substr(0, letters);
    }
    case 'a': return parts.hour < 12 ? "AM" : "PM";
    case 'Z': return "+0000";
    case 'X': return "Z";
    default: return "UTC";
  }
}

template <literal Pattern, std::size_t Index>
[[gnu::always_inline]] inline char* write_date_part(char* to, date_parts const& parts) {
  constexpr date_pattern const& pattern = compiled_pattern<Pattern>;
  constexpr date_token token = pattern[Index];
  if constexpr (token.is_literal()) {
    *to = token.letter;
    return to + 1;
  } else if constexpr (!token.is_number()) {
    return write_text(to, get_token_text(token, parts));
  } else if constexpr (token.letter == 'S') {
    return write_padded<token.count>(to, date_number(token, parts));
  } else if constexpr (token.letter == 'y') {
    return write_padded<token.count == 2 ? 2 : 4>(to, date_number(token, parts));
  } else if constexpr (token.count > 1 || pattern[Index - 1].is_number() ||
                       pattern[Index + 1].is_number()) {
    return write_padded<token.letter == 'D' ? 3 : 2>(to, date_number(token, parts));
  } else {
    return write_number(to, date_number(token, parts));
  }
}

template <literal Pattern, std::size_t... Tokens>
[[gnu::always_inline]] inline char* write_date_parts(char* to, date_parts const& parts,
                                                     std::index_sequence<Tokens...> /*tokens*/) {
  ((to = write_date_part<Pattern, Tokens>(to, parts)), ...);
  return to;
}

template <literal Pattern, class Duration>
[[gnu::always_inline]] inline void write_date(std::chrono::sys_time<Duration> time,
                                              text_buffer& out) {
  using namespace std::chrono;
  constexpr std::size_t tokens = compiled_pattern<Pattern>.size();
  constexpr std::size_t widest_token = 9;
  if (!is_printable(floor<days>(time))) {
    fail<overflow_error>("a date outside the years 0 to 9999 cannot be written as {}",
                         Pattern.view());
  }
  out.extend_to(write_date_parts<Pattern>(out.prepare(tokens * widest_token), date_parts::of(time),
                                          std::make_index_sequence<tokens>{}));
}

/// Removes the zeros at the end of the fraction that `out` ends with, and then a bare point.
inline void trim_fraction_zeros(text_buffer& out) {
  std::size_t const last = out.view().find_last_not_of('0');
  out.truncate(out.view()[last] == '.' ? last : last + 1);
}

/// Every byte that the pattern can print.
template <literal Pattern>
inline constexpr auto date_alphabet = [] {
  std::array<char, 128> bytes{};
  auto* end = std::copy_n("0123456789", 10, bytes.begin());
  bool has_text_token = false;
  for (date_token const token : compiled_pattern<Pattern>) {
    if (token.is_literal()) *end++ = token.letter;
    has_text_token = has_text_token || (!token.is_literal() && !token.is_number());
  }
  if (has_text_token) std::copy_n("+ACDFJMNOPSTUWZabcdeghilmnoprstuvy", 34, end);
  return bytes;
}();

}  // namespace sluice::detail
