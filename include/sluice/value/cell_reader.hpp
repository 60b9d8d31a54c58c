#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/schema/field.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/assert.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/value/cell_format.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

namespace detail {

inline constexpr std::array<std::string_view, 7> currency_signs{"$", "€",  "£", "¥",
                                                                "₹", "￥", "円"};

template <class T>
concept needs_year = value_traits<T>::needs_year;

}  // namespace detail

/// Converts the raw values of one field. An error names the field, the text and a remedy.
class cell_reader {
 public:
  cell_reader() = default;
  cell_reader(std::string_view field, cell_format format);

  /// Throws `sluice::error` for a bad field, which must be padded, as is any part of a row's text.
  template <class T>
    requires readable_value<detail::plain_t<T>>
  [[nodiscard]] T read(std::string_view raw_field) const {
    row_error error_slot;
    T value = read<T>(raw_field, error_slot);
    if (error_slot.any()) error_slot.raise();
    return value;
  }

  /// Records a bad field in `error_slot`, and gives a default value for it.
  template <class T>
    requires readable_value<detail::plain_t<T>>
  [[nodiscard, gnu::always_inline]] T read(std::string_view raw_field,
                                           row_error& error_slot) const {
    using type = detail::plain_t<T>;
    if constexpr (detail::is_nullable<T>) {
      if (is_null(raw_field)) return std::nullopt;
    }
    SLUICE_ASSERT(detail::is_padded(raw_field));
    if constexpr (detail::is_text<T>) {
      return raw_field;
    } else {
      if constexpr (requires(type value) { value_traits<type>::parse_quickly(raw_field, value); }) {
        if (type value; has_plain_spelling<type>() &&
                        value_traits<type>::parse_quickly(raw_field, value)) [[likely]] {
          return value;
        }
      }
      return read_any_spelling<T>(raw_field, error_slot);
    }
  }

  /// Whether `read<T>` would convert the field, for a `T` that is not text. It needs no padding.
  template <class T>
    requires readable_value<detail::plain_t<T>>
  [[nodiscard]] bool can_read(std::string_view raw_field) const {
    row_error error_slot;
    static_cast<void>(read_any_spelling<T>(raw_field, error_slot));
    return !error_slot.any();
  }

  /// Whether the format leaves the commonest spelling of a `T` its usual meaning.
  template <class T>
  [[nodiscard]] bool has_plain_spelling() const {
    return has_point_ || !detail::number_value<T> || std::is_integral_v<T>;
  }

  [[nodiscard]] auto get_state() const { return std::tie(format_); }

  [[nodiscard]] cell_format const& get_format() const { return format_; }
  [[nodiscard]] bool has_decimal_point() const { return has_point_; }
  [[nodiscard]] bool has_null_values() const { return null_sizes_ != 0; }

  /// Whether an optional field takes the field for null.
  [[nodiscard]] bool is_null(std::string_view raw_field) const {
    return raw_field.empty() ? !format_.keeps_empty_text
                             : has_null_values() && is_null_spelling(raw_field);
  }

  /// Calls `consume(row, is_null(raw_fields[row]))` for each of `row_count` padded fields. With one
  /// short spelling of null, as is usual, no branch depends on the field.
  [[gnu::always_inline]] void find_nulls(auto const& raw_fields, std::size_t row_count,
                                         auto consume) const {
    auto const& spellings = format_.null_values;
    if (spellings.size() != 1 || spellings[0].size() > sizeof(std::uint64_t)) {
      for (std::size_t row = 0; row < row_count; ++row) consume(row, is_null(raw_fields[row]));
      return;
    }
    std::array<char, sizeof(std::uint64_t)> bytes{};
    std::size_t const size = spellings[0].copy(bytes.data(), bytes.size());
    std::uint64_t const word = detail::load(bytes.data());
    std::uint64_t const mask = detail::load(detail::get_prefix_mask(size));
    std::size_t const empty_size = format_.keeps_empty_text ? SIZE_MAX : 0;
    for (std::size_t row = 0; row < row_count; ++row) {
      std::string_view const raw_field = raw_fields[row];
      std::uint64_t const difference =
          ((detail::load(raw_field.data()) & mask) ^ word) | (raw_field.size() ^ size);
      consume(row, std::min<std::uint64_t>(difference, raw_field.size() ^ empty_size) == 0);
    }
  }

 private:
  [[nodiscard]] bool is_null_spelling(std::string_view raw_field) const {
    auto const& spellings = format_.null_values;
    return (null_sizes_ >> raw_field.size() % 64 & 1) != 0 &&
           std::find(spellings.begin(), spellings.end(), raw_field) != spellings.end();
  }

  template <class T>
  [[nodiscard, gnu::noinline]] T read_any_spelling(std::string_view raw_field,
                                                   row_error& error_slot) const {
    using type = detail::plain_t<T>;
    std::string_view const text = detail::trimmed(raw_field);
    if (detail::is_nullable<T> && (text.empty() || is_null_spelling(text))) return {};
    try {
      if (auto value = text.empty() ? std::nullopt : parse<type>(text)) {
        if constexpr (detail::is_nullable<T>) {
          return value;
        } else {
          return *std::move(value);
        }
      }
    } catch (...) {
      error_slot.set_from_exception(field_);
    }
    static std::string const expected = value_traits<type>::expected();
    error_slot.set_reason(describe_invalid_field(
                              raw_field, expected, detail::number_value<type>,
                              detail::needs_year<type> && !format_.year && !format_.reference_date),
                          field_);
    return {};
  }

  template <class T>
  [[nodiscard]] std::optional<T> parse(std::string_view text) const {
    if constexpr (detail::needs_year<T>) {
      if (!format_.reference_date) return value_traits<T>::parse(text, format_.year);
      return value_traits<T>::parse_before(text, *format_.reference_date);
    } else if constexpr (detail::number_value<T>) {
      if (auto const value = has_point_ ? value_traits<T>::parse(text) : std::nullopt) return value;
      auto const number = detail::plain_number(text, format_);
      return number ? value_traits<T>::parse(*number) : std::nullopt;
    } else {
      return value_traits<T>::parse(text);
    }
  }

  [[nodiscard, gnu::cold]] std::string describe_invalid_field(std::string_view raw_field,
                                                              std::string const& expected,
                                                              bool is_number,
                                                              bool lacks_year) const;

  std::string_view field_;
  cell_format format_;
  std::uint64_t null_sizes_ = 0;  ///< A bit for the size of each null spelling, modulo 64.
  bool has_point_ = true;
};

}  // namespace sluice
