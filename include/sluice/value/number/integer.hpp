#pragma once

#include <charconv>
#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/number/digits.hpp>
#include <sluice/value/number/number_lanes.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

namespace detail {

/// `char` is left out, because nobody could tell whether it prints as a letter or as a number.
template <class T>
concept integer =
    std::integral<T> && sizeof(T) <= 8 && !std::same_as<T, bool> && !std::same_as<T, char>;

template <class T>
inline constexpr bool is_duration = false;
template <class Count, class Unit>
inline constexpr bool is_duration<std::chrono::duration<Count, Unit>> = true;

/// Without the `+` that may lead a number.
constexpr std::string_view without_plus(std::string_view raw_field) {
  return raw_field.starts_with('+') && !raw_field.starts_with("+-") ? raw_field.substr(1)
                                                                    : raw_field;
}

/// Without the `.0` or `.00` that exports put after whole numbers. `1.000` may mean a thousand.
constexpr std::string_view without_zero_fraction(std::string_view raw_field) {
  if (raw_field.ends_with(".0")) return raw_field.substr(0, raw_field.size() - 2);
  if (raw_field.ends_with(".00")) return raw_field.substr(0, raw_field.size() - 3);
  return raw_field;
}

}  // namespace detail

template <detail::integer T>
struct value_traits<T> {
  static constexpr bool is_number = true;
  static constexpr std::string_view alphabet = "-0123456789";

  static std::optional<T> parse(std::string_view raw_field) {
    raw_field = detail::without_zero_fraction(detail::without_plus(raw_field));
    T value{};
    auto const [end, status] = std::from_chars(raw_field.begin(), raw_field.end(), value);
    if (status != std::errc{} || end != raw_field.end()) return std::nullopt;
    return value;
  }

  [[gnu::always_inline]] static bool parse_quickly(std::string_view raw_field, T& value) {
    bool const negative = std::is_signed_v<T> && *raw_field.data() == '-';
    std::uint64_t magnitude = 0;
    if (!detail::read_digits(raw_field.data() + negative, raw_field.size() - negative, magnitude)) {
      return false;
    }
    value = static_cast<T>(detail::with_sign(magnitude, negative));
    return magnitude <= static_cast<std::uint64_t>(limits::max());
  }

  template <std::size_t Count>
  [[gnu::always_inline]] static void from_lanes(detail::number_lanes<Count>& numbers, T* values) {
    if constexpr (sizeof(T) < 8)
      numbers.invalid |= (std::uint64_t{limits::max()} - numbers.digits) >> 63;
    if constexpr (std::is_unsigned_v<T>) numbers.invalid |= numbers.negative;
    numbers.template store_signed<T>(numbers.digits, values);
  }

  static std::string expected() {
    return detail::format_message("a whole number from {} to {}", +limits::min(), +limits::max());
  }

  [[gnu::always_inline]] static void print(T value, text_buffer& out) {
    bool const negative = std::cmp_less(value, 0);
    char* const to = out.prepare(21);
    *to = '-';
    out.extend_to(detail::write_number(
        to + negative, detail::with_sign(static_cast<std::uint64_t>(value), negative)));
  }

  // Flipping the sign bit puts negative numbers first.
  using key = std::make_unsigned_t<T>;
  static key to_key(T value) { return static_cast<key>(value ^ limits::min()); }
  static T from_key(key bits) { return static_cast<T>(static_cast<T>(bits) ^ limits::min()); }

 private:
  using limits = std::numeric_limits<T>;
};

template <>
struct value_traits<bool> {
  static constexpr std::string_view alphabet = "truefals";

  static std::optional<bool> parse(std::string_view raw_field) {
    for (std::string_view const yes : {"true", "1", "t", "yes", "y"}) {
      if (detail::equal_ignoring_case(raw_field, yes)) return true;
    }
    for (std::string_view const no : {"false", "0", "f", "no", "n"}) {
      if (detail::equal_ignoring_case(raw_field, no)) return false;
    }
    return std::nullopt;
  }
  static std::string expected() { return "true or false (or t, f, yes, no, y, n, 1, 0)"; }
  static void print(bool value, text_buffer& out) { out.append(value ? "true" : "false"); }
  static std::uint8_t to_key(bool value) { return value ? 1 : 0; }
  static bool from_key(std::uint8_t key) { return key != 0; }
};

/// A duration, such as the difference of two timestamps, reads and prints as its count.
template <detail::integer Count, class Unit>
struct value_traits<std::chrono::duration<Count, Unit>> {
  using duration = std::chrono::duration<Count, Unit>;
  using count = value_traits<Count>;
  static constexpr std::string_view alphabet = count::alphabet;

  static std::optional<duration> parse(std::string_view raw_field) {
    return std::optional<duration>(count::parse(raw_field));
  }
  static std::string expected() { return count::expected(); }
  static void print(duration value, text_buffer& out) { count::print(value.count(), out); }
  static auto to_key(duration value) { return count::to_key(value.count()); }
  static duration from_key(typename count::key key) { return duration(count::from_key(key)); }
};

}  // namespace sluice
