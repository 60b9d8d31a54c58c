#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>

#include <sluice/cli/duration_flag.hpp>
#include <sluice/cli/job_flag.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/number/digits.hpp>
#include <sluice/value/number/integer.hpp>

namespace sluice::detail {

struct duration_unit {
  std::string_view symbol;
  std::string_view plural;
  tick_period period;
};

inline constexpr std::array duration_units{duration_unit{"ns", "nanoseconds", {1, 1'000'000'000}},
                                           duration_unit{"us", "microseconds", {1, 1'000'000}},
                                           duration_unit{"ms", "milliseconds", {1, 1000}},
                                           duration_unit{"s", "seconds", {1, 1}},
                                           duration_unit{"min", "minutes", {60, 1}},
                                           duration_unit{"h", "hours", {3600, 1}},
                                           duration_unit{"d", "days", {86'400, 1}}};

SLUICE_INLINE std::string describe_period(tick_period period) {
  for (duration_unit const& unit : duration_units) {
    if (unit.period == period) return std::string(unit.plural);
  }
  return period.denominator == 1
             ? format_message("ticks of {} s", period.numerator)
             : format_message("ticks of {}/{} s", period.numerator, period.denominator);
}

/// The length of `significand` / `scale` units, without its sign.
struct spelled_duration {
  bool is_negative;
  std::uint64_t significand;
  std::uint64_t scale;
  tick_period unit;
};

inline std::optional<spelled_duration> parse_duration(std::string_view text,
                                                      tick_period default_unit) {
  bool const is_negative = consume(text, "-");
  if (!is_negative) consume(text, "+");
  std::string digits(text.substr(0, text.find_first_not_of("0123456789.")));
  std::string_view const symbol = trimmed(text.substr(digits.size()));
  auto const* const unit = std::ranges::find(duration_units, symbol, &duration_unit::symbol);
  if (unit == duration_units.end() && !symbol.empty()) return std::nullopt;

  std::size_t const point = std::min(digits.find('.'), digits.size());
  digits.erase(point, 1);
  std::size_t const decimal_count = digits.size() - point;
  if (!all_digits(digits) || decimal_count >= powers_of_ten.size()) return std::nullopt;
  return value_traits<std::uint64_t>::parse(digits).transform([&](std::uint64_t significand) {
    return spelled_duration{is_negative, significand, powers_of_ten[decimal_count],
                            symbol.empty() ? default_unit : unit->period};
  });
}

/// The number of ticks of `period` in `length`, if that is whole. A magnitude of 2^64 stands for
/// any larger one too.
inline std::optional<int128> count_ticks(spelled_duration const& length, tick_period period) {
  std::array factors{length.significand, length.unit.numerator, period.denominator};
  for (std::uint64_t divisor : {length.scale, length.unit.denominator, period.numerator}) {
    for (std::uint64_t& factor : factors) {
      std::uint64_t const common_divisor = std::gcd(factor, divisor);
      factor /= common_divisor;
      divisor /= common_divisor;
    }
    if (divisor != 1) return std::nullopt;
  }
  uint128 magnitude = 1;
  for (std::uint64_t const factor : factors)
    magnitude = std::min(magnitude * factor, uint128{1} << 64);
  return static_cast<int128>(magnitude) * (length.is_negative ? -1 : 1);
}

SLUICE_INLINE int128 parse_tick_count(std::string_view flag_name, std::string_view text,
                                      duration_type const& type) {
  std::string const ticks = describe_period(type.period);
  auto const length = parse_duration(trimmed(text), type.period);
  if (!length) {
    fail<usage_error>("--{} takes a number of {}, or a number with the unit {}, not {}", flag_name,
                      ticks, duration_unit_list, excerpt(text));
  }
  auto const count = count_ticks(*length, type.period);
  if (!count)
    fail<usage_error>("--{} takes a whole number of {}, not {}", flag_name, ticks, excerpt(text));
  if (*count < type.min_count || *count > type.max_count) {
    fail<usage_error>("--{} takes from {} to {} {}, not {}", flag_name,
                      static_cast<std::int64_t>(type.min_count),
                      static_cast<std::uint64_t>(type.max_count), ticks, excerpt(text));
  }
  return *count;
}

}  // namespace sluice::detail
