#pragma once

#include <chrono>
#include <concepts>
#include <cstdint>
#include <ratio>

#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/types.hpp>

// Exact arithmetic on the counts of durations, where <chrono> would overflow unnoticed.
namespace sluice::detail {

/// A duration with a whole count. Months and years are left out, since they are average lengths.
template <class T>
concept fixed_duration = is_duration<T> && integer<typename T::rep> && !calendar_duration<T>;

/// The count of `length` in the unit of `To`, rounded towards zero.
template <class To, class From>
[[gnu::always_inline]] constexpr int128 count_in(From length) {
  using ratio = std::ratio_divide<typename From::period, typename To::period>;
  if constexpr (ratio::num == 1) {
    return length.count() / ratio::den;
  } else {
    return int128{length.count()} * ratio::num / ratio::den;
  }
}

template <class Duration>
[[gnu::always_inline]] constexpr Duration make_duration(int128 count) {
  if (static_cast<typename Duration::rep>(count) != count)
    fail<overflow_error>("a time does not fit its type");
  return Duration(static_cast<typename Duration::rep>(count));
}

/// The result of adding or subtracting two durations.
template <class A, class B>
using common_duration =
    std::chrono::duration<std::int64_t, typename std::common_type_t<A, B>::period>;

template <class A, class B>
[[gnu::always_inline]] constexpr common_duration<A, B> add_durations(A a, B b, int sign_of_b) {
  using result = common_duration<A, B>;
  return make_duration<result>(count_in<result>(a) + sign_of_b * count_in<result>(b));
}

/// `time` plus `sign` times `length`. It keeps the type of `time` if that is fine enough.
template <instant T, fixed_duration Length>
[[gnu::always_inline]] constexpr auto shift_time(T const& time, Length length, int sign) {
  auto const count = add_durations(time.time_since_epoch(), length, sign);
  if constexpr (std::convertible_to<Length, typename T::duration>) {
    return T(std::chrono::sys_time<typename T::duration>(
        make_duration<typename T::duration>(count.count())));
  } else {
    return std::chrono::sys_time<std::remove_const_t<decltype(count)>>(count);
  }
}

}  // namespace sluice::detail
