#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <ratio>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/support/lanes.hpp>
#include <sluice/value/datetime/date_layout.hpp>
#include <sluice/value/datetime/date_reader.hpp>
#include <sluice/value/number/digits.hpp>

namespace sluice::detail {

/// Whether `date_lanes` can read this pattern exactly into a `sys_time<Duration>`.
template <literal Pattern, class Duration>
concept has_date_lanes =
    layout_of<Pattern>.is_fixed && sizeof(typename Duration::rep) == 8 &&
    std::is_integral_v<typename Duration::rep> &&
    (std::is_same_v<Duration, std::chrono::days> ||
     (Duration::period::num == 1 &&
      Duration::period::den % powers_of_ten[compiled_pattern<Pattern>.fraction_digits()] == 0));

/// `Count` dates that have the full-width layout of `Pattern`, read in the lanes of a vector. Like
/// `number_lanes` it uses only arithmetic: the top bit of `a - b` says whether `a` is less than
/// `b`.
template <literal Pattern, class Duration, std::size_t Count>
class date_lanes {
 public:
  using words = typename vector_of<std::uint64_t, Count>::type;

  /// Reads padded fields.
  [[gnu::always_inline]] date_lanes(char const* const* starts, std::uint64_t const* sizes) {
    std::memcpy(&invalid, sizes, sizeof invalid);
    invalid ^= layout.size;
    load_digits(starts, std::make_index_sequence<word_count>{});
    [this]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
      (this->read_token<I>(), ...);
    }(std::make_index_sequence<compiled_pattern<Pattern>.size()>{});
    count_days();
    if constexpr (!std::is_same_v<Duration, std::chrono::days>) add_time_of_day();
  }

  words ticks{};    ///< Since the epoch.
  words invalid{};  ///< Not 0 where the field is left to `date_reader`.

 private:
  static constexpr date_layout const& layout = layout_of<Pattern>;
  static constexpr std::size_t word_count = (layout.size + 7) / 8;

  template <std::size_t... I>
  [[gnu::always_inline]] void load_digits(char const* const* starts,
                                          std::index_sequence<I...> /*all*/) {
    (gather_words(starts, 8 * I, digits_[I]), ...);
    ((digits_[I] ^= layout.model[I]), ...);
    ((invalid |= ((digits_[I] + layout.excess[I]) | digits_[I]) & layout.used[I]), ...);
  }

  /// Appends the `Width` digits from byte `Offset` on to `value`.
  template <std::size_t Offset, std::size_t Width>
  [[gnu::always_inline]] void append_digits(words& value) const {
    constexpr auto count = std::min<std::size_t>({Width, 2, 8 - Offset % 8});
    words const digits = digits_[Offset / 8] >> Offset % 8 * 8;
    if constexpr (count == 1) {
      value += digits & 0xFF;
    } else {
      words pair = digits & 0xFFFF;
      multiply_small(pair, 10 << 8 | 1);
      value += pair >> 8 & 0xFF;
    }
    if constexpr (count < Width) {
      multiply_small(value, Width - count == 1 || (Offset + count) % 8 == 7 ? 10 : 100);
      append_digits<Offset + count, Width - count>(value);
    }
  }

  /// Adds byte `Offset` of the text to `value`, shifted left by `Shift` bits.
  template <std::size_t Offset, int Shift = 0>
  [[gnu::always_inline]] void add_byte(words& value) const {
    value += (digits_[Offset / 8] >> Offset % 8 * 8 & 0xFF) << Shift;
  }

  /// An unknown name gives month 0.
  template <std::size_t Offset>
  [[gnu::always_inline]] void read_month_name() {
    words name{};
    add_byte<Offset>(name);
    add_byte<Offset + 1, 8>(name);
    add_byte<Offset + 2, 16>(name);
    parts_[1] = words{};
#pragma GCC unroll 12
    for (std::uint64_t month = 1; month <= 12; ++month) {
      std::string_view const known = month_names[month - 1];
      auto const letters = static_cast<std::uint64_t>(known[0] | known[1] << 8 | known[2] << 16);
      parts_[1] |= (0 - (((name ^ letters) - 1) >> 63)) & month;
    }
  }

  template <std::size_t Offset>
  [[gnu::always_inline]] void read_offset() {
    words sign{};
    words hours{};
    add_byte<Offset>(sign);
    append_digits<Offset + 1, 2>(hours);
    append_digits<Offset + 3, 2>(offset_minutes_);
    words const is_west = 0 - (((sign ^ '-') - 1) >> 63);
    invalid |= ((sign ^ '+') & ~is_west) | ((23 - hours) | (59 - offset_minutes_)) >> 63;
    multiply_small(hours, 60);
    offset_minutes_ = ((offset_minutes_ + hours) ^ is_west) - is_west;
  }

  template <std::size_t Index>
  [[gnu::always_inline]] void read_token() {
    constexpr date_token token = compiled_pattern<Pattern>[Index];
    if constexpr (token.is_month_name()) {
      read_month_name<layout.start[Index]>();
    } else if constexpr (token.is_offset()) {
      read_offset<layout.start[Index]>();
    } else if constexpr (!token.is_literal()) {
      constexpr std::size_t width = date_layout::get_width(token);
      words value{};
      append_digits<layout.start[Index], width>(value);
      if constexpr (token.letter == 'y' && width == 2)
        value += 1900 + ((0 - ((value - first_two_digit_year) >> 63)) & 100);
      if constexpr (token.letter == 'S') value *= Duration::period::den / powers_of_ten[width];
      parts_[std::string_view("yMdHmsS").find(token.letter)] = value;
    }
  }

  /// Its years start in March, so that a leap day is the last, and 400 years early, so that none is
  /// negative.
  [[gnu::always_inline]] void count_days() {
    auto const& [year, month, day, hour, minute, second, fraction] = parts_;
    words const is_early = 0 - ((month - 3) >> 63);
    words const march_year = year + 400 + is_early;
    words century = march_year;
    multiply_small(century, (1 << 19) / 100 + 1);
    century >>= 19;
    // The months' lengths follow a line of slope 979 / 32.
    words scaled_month = month - 3 + (is_early & 12);
    multiply_small(scaled_month, 979);
    words const month_start = (scaled_month + 15) >> 5;
    words quarter_days = march_year;
    multiply_small(quarter_days, 4 * 365 + 1);
    constexpr std::uint64_t days_before_epoch = 719'468 + 146'097;
    ticks = (quarter_days >> 2) - century + (century >> 2) + month_start + day -
            (days_before_epoch + 1);

    // The leap day of a year such as 2000 is declined.
    words century_start = century;
    multiply_small(century_start, 100);
    words const has_leap_day = (((year & 3) - 1) & (march_year - century_start - 99)) >> 63;
    words const is_february = 0 - (((month ^ 2) - 1) >> 63);
    words const month_length =
        ((scaled_month + 979 + 15) >> 5) - month_start - (is_february & (2 - has_leap_day));
    invalid |= ((month - 1) | (12 - month) | (day - 1) | (month_length - day)) >> 63;
  }

  [[gnu::always_inline]] void add_time_of_day() {
    auto const& [year, month, day, hour, minute, second, fraction] = parts_;
    constexpr std::uint64_t ticks_per_second = Duration::period::den;
    constexpr std::uint64_t max_days = INT64_MAX / ticks_per_second / 86'400 - 1;
    invalid |=
        ((23 - hour) | (59 - minute) | (59 - second) | (max_days - ticks) | (max_days + ticks)) >>
        63;
    words clock = hour;
    multiply_small(clock, 60);
    clock += minute;
    multiply_small(clock, 60);
    ticks = (ticks * 86'400 + clock + second) * ticks_per_second + fraction;
    if constexpr (compiled_pattern<Pattern>.uses("Z") != 0) {
      ticks -= offset_minutes_ * (60 * ticks_per_second);
      // An offset can carry the first or the last year out of the range.
      invalid |= ((year - 1) | (9998 - year)) >> 63;
    }
  }

  std::array<words, word_count> digits_{};
  words offset_minutes_{};  ///< East of UTC, in two's complement.
  std::array<words, 7> parts_{words{}, words{} + 1, words{} + 1};
};

}  // namespace sluice::detail
