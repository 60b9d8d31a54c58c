#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/other_columns.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/text_buffer.hpp>

namespace sluice {

/// How a type is read, printed and ordered. Specialise it for a type of your own, with the members
/// that your flows need. The type must be default-constructible and own what it holds.
///
///     static std::optional<T> parse(std::string_view field);  // the field comes trimmed
///     static std::string expected();                         // "an IPv4 address", for errors
///     static void print(T const& value, text_buffer& out);
///     static Key to_key(T const& value);  // an unsigned integer or a string, in T's order
///     static T from_key(Key key);         // the inverse; a string comes as std::string_view
///
/// Three more members are optional:
///
///     // Reads the commonest spelling, or declines. It may load 64 bytes past the field's end.
///     static bool parse_quickly(std::string_view field, T& value);
///     // Every byte that `print` can write, which spares a sink the search for separators.
///     static constexpr std::string_view alphabet;
///     // The options for marks and currency apply, and `parse` sees the number without them.
///     static constexpr bool is_number = true;
template <class T>
struct value_traits {};

template <class T>
concept readable_value = requires(std::string_view raw_field) {
  { value_traits<T>::parse(raw_field) } -> std::same_as<std::optional<T>>;
  { value_traits<T>::expected() } -> std::convertible_to<std::string>;
};

template <class T>
concept printable_value =
    requires(T const& value, text_buffer& out) { value_traits<T>::print(value, out); };

namespace detail {
template <class T>
using key_type = std::remove_cvref_t<decltype(value_traits<T>::to_key(std::declval<T const&>()))>;

template <class T>
concept number_value = value_traits<T>::is_number;
}  // namespace detail

template <class T>
concept ordered_value =
    (std::unsigned_integral<detail::key_type<T>> || detail::is_text<detail::key_type<T>>) &&
    requires(detail::viewed_t<detail::key_type<T>> key) {
      { value_traits<T>::from_key(key) } -> std::same_as<T>;
    };

template <>
struct value_traits<std::string_view> {
  static std::optional<std::string_view> parse(std::string_view raw_field) { return raw_field; }
  static std::string expected() { return "text"; }
  static void print(std::string_view text, text_buffer& out) { out.append(text); }
  static std::string_view to_key(std::string_view text) { return text; }
  static std::string_view from_key(std::string_view key) { return key; }
};

namespace detail {

template <class T>
void print_unless_null(T const& value, text_buffer& out) {
  if (!is_null(value)) value_traits<plain_t<T>>::print(plain(value), out);
}

namespace diagnostic {
template <literal Field, class Type>
struct unsupported_type : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return substitute(
        "the field {}{} is {}, which cannot be read, written or ordered here. Use a built-in value "
        "type, or specialise sluice::value_traits for it.",
        {quote_name(Field.view()), where, spell_type<Type>()});
  }
};
}  // namespace diagnostic

enum class use : unsigned char { read, print, order };

template <use Use, class T>
inline constexpr bool supports = Use == use::read    ? readable_value<plain_t<T>>
                                 : Use == use::print ? printable_value<plain_t<T>>
                                                     : ordered_value<plain_t<T>>;

template <use Use>
struct unsupported {
  template <class Column>
  static constexpr bool passes = !supports<Use, typename Column::type>;
};

/// Gives the schema back, if each of its types supports the use.
template <use Use, class Schema>
constexpr auto check_types(Schema schema) {
  using unsupported_fields = filtered<Schema, unsupported<Use>>;
  if constexpr (unsupported_fields::size == 0) {
    return schema;
  } else {
    using first = column_at<unsupported_fields, 0>;
    return diagnostic::unsupported_type<first::name, typename first::type>{};
  }
}

/// Checks the fields that a scheme or `split` declares.
template <class Schema>
constexpr auto check_readable(Schema schema) {
  if constexpr (constexpr auto checked = check_distinct(Schema{}); is_error(checked)) {
    return checked;
  } else {
    return unless_error(check_no_other_columns<Schema>{}, check_types<use::read>(schema));
  }
}

}  // namespace detail
}  // namespace sluice
