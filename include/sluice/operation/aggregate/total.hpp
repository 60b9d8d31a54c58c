#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/value/number/stable_sum.hpp>
#include <sluice/value/types.hpp>

namespace sluice::detail {

/// A sum of `T`s that no order of adding can change. `value` names `field` if it overflows.
template <class T>
class total {};

/// A sum that may wrap on the way, so that only the final one can overflow. It is `low` plus
/// `wrap_count` times 2 to the bits of `T`.
template <class T>
struct wrapping_sum {
  [[gnu::always_inline]] void add(T value) {
    T sum = 0;
    if (__builtin_add_overflow(low, value, &sum)) [[unlikely]] {
      wrap_count += value > 0 ? 1 : -1;
    }
    low = sum;
  }

  void merge(wrapping_sum const& other) {
    add(other.low);
    wrap_count += other.wrap_count;
  }

  /// Whether `widen` can hold it.
  [[nodiscard]] bool fits_128_bits() const { return sizeof(T) == 8 || wrap_count == 0; }
  [[nodiscard]] int128 widen() const { return wrap_count * (int128{1} << 64) + low; }

  [[nodiscard]] double divided_by(double count) const {
    if (wrap_count == 0) return static_cast<double>(low) / count;
    if (fits_128_bits()) return static_cast<double>(widen()) / count;
    return (static_cast<double>(wrap_count) * 0x1p128 + static_cast<double>(low)) / count;
  }

  T low = 0;
  std::int64_t wrap_count = 0;
};

[[noreturn]] void fail_sum_overflow(std::string_view field, std::string_view capacity);

template <integer T>
class total<T> {
 public:
  using type = std::conditional_t<std::is_unsigned_v<T> && sizeof(T) == 8, T, std::int64_t>;

  [[gnu::always_inline]] void add(T value) { sum_.add(value); }
  void merge(total const& other) { sum_.merge(other.sum_); }
  [[nodiscard]] double divided_by(double count) const { return sum_.divided_by(count); }

  [[nodiscard]] type value(std::string_view field) const {
    if (sum_.wrap_count != 0) fail_sum_overflow(field, "64 bits");
    return sum_.low;
  }

 private:
  wrapping_sum<type> sum_;
};

template <int Scale, int Bits>
class total<decimal<Scale, Bits>> {
 public:
  using type = wide_decimal<Scale>;

  [[gnu::always_inline]] void add(decimal<Scale, Bits> value) { units_.add(value.units()); }
  void merge(total const& other) { units_.merge(other.units_); }
  [[nodiscard]] double divided_by(double count) const {
    return units_.divided_by(count * static_cast<double>(type::units_per_one));
  }

  [[nodiscard]] type value(std::string_view field) const {
    if (!units_.fits_128_bits() || !type::can_hold(units_.widen()))
      fail_sum_overflow(field, "38 digits");
    return type::from_units(units_.widen());
  }

 private:
  wrapping_sum<typename decimal<Scale, Bits>::units_type> units_;
};

template <std::floating_point T>
  requires(sizeof(T) <= sizeof(double))
class total<T> : public stable_sum {
 public:
  using type = double;

  [[nodiscard]] type value(std::string_view /*field*/) const { return stable_sum::value(); }
};

template <class T>
concept summable = requires { typename total<T>::type; };

}  // namespace sluice::detail
