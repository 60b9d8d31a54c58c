#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/flat_tuple.hpp>

namespace sluice {

namespace detail {

template <class Schema, std::size_t Index>
using element_at_index = tuple_slot<Index, typename column_at<Schema, Index>::type>;

template <class Row, literal Name>
using element_named =
    element_at_index<typename Row::schema_type, field_index<typename Row::schema_type, Name>>;

/// A `std::optional` on its way into a row. GCC would copy it whole through the stack, which stalls
/// on the stores of its parts, but it keeps these parts in registers.
template <class T>
struct optional_parts {
  [[gnu::always_inline]] constexpr optional_parts(std::optional<T> const& source)
      : has_value(source.has_value()), value(has_value ? *source : T()) {}
  [[gnu::always_inline]] constexpr optional_parts(std::nullopt_t /*null*/)
      : has_value(false), value() {}
  template <std::convertible_to<T> Source = T>
  [[gnu::always_inline]] constexpr optional_parts(Source const& source)
      : has_value(true), value(source) {}

  [[gnu::always_inline]] constexpr operator std::optional<T>() const {
    return has_value ? std::optional<T>(value) : std::nullopt;
  }

  bool has_value;
  T value;
};

template <class T>
struct field_parameter : std::type_identity<T> {};
template <class T>
  requires std::is_trivially_copyable_v<T>
struct field_parameter<std::optional<T>> : std::type_identity<optional_parts<T>> {};

/// Which is the first of the rows to have the field.
template <literal Name, class First, class... Others>
inline constexpr std::size_t owner_index = 0;
template <literal Name, class First, class... Others>
  requires(!has<typename First::schema_type, Name>)
inline constexpr std::size_t owner_index<Name, First, Others...> = 1 + owner_index<Name, Others...>;

template <literal Name, class... Rows>
using first_element =
    element_named<std::tuple_element_t<owner_index<Name, Rows...>, std::tuple<Rows...>>, Name>;

}  // namespace detail

/// Values by name: `row["time"_f]`, or `auto [key, time] = row`.
template <class... Columns>
class row : public detail::flat_tuple<typename Columns::type...> {
  using elements = detail::flat_tuple<typename Columns::type...>;

 public:
  using schema_type = columns<Columns...>;

  constexpr row() : elements() {}
  /// Braces call their arguments in order, so the first field to fail is the one reported.
  [[gnu::always_inline]] constexpr explicit row(
      std::in_place_t /*tag*/,
      typename detail::field_parameter<typename Columns::type>::type... values)
      : elements{{static_cast<decltype(values)&&>(values)}...} {}

  template <std::size_t Index>
  [[nodiscard, gnu::always_inline]] constexpr auto const& get() const {
    return static_cast<detail::element_at_index<schema_type, Index> const&>(*this).value;
  }

  template <literal Name>
  [[gnu::always_inline]] constexpr auto const& operator[](field_tag<Name> /*name*/) const {
    if constexpr (!detail::has<schema_type, Name>) {
      detail::report_error<
          detail::diagnostic::unknown_field<Name, typename schema_type::field_names>>();
      return get<0>();
    } else {
      return get<detail::field_index<schema_type, Name>>();
    }
  }

  friend constexpr bool operator==([[maybe_unused]] row const& a, [[maybe_unused]] row const& b) {
    return ((a[field_tag<Columns::name>{}] == b[field_tag<Columns::name>{}]) && ...);
  }
};

namespace detail {

template <class... Columns>
row<Columns...> row_with(columns<Columns...>);

}  // namespace detail

/// The row type of a schema.
template <class Schema>
using row_of = decltype(detail::row_with(Schema{}));

namespace detail {

/// The code for a wider row is kept out of its callers, since it would take long to compile.
inline constexpr std::size_t max_inlined_fields = 12;

template <class T>
inline constexpr bool is_row = false;
template <class... Columns>
inline constexpr bool is_row<row<Columns...>> = true;

/// The field from the first of the rows that has it.
template <literal Name, class Row, class... Others>
[[gnu::always_inline]] constexpr auto const& value_of(Row const& first, Others const&... others) {
  if constexpr (has<typename Row::schema_type, Name>) {
    return static_cast<element_named<Row, Name> const&>(first).value;
  } else {
    return value_of<Name>(others...);
  }
}

/// Makes a row of the requested columns, each from the first of the rows that has it.
template <class... Columns, class... Rows>
[[gnu::always_inline]] constexpr row<Columns...> project(columns<Columns...> /*requested*/,
                                                         [[maybe_unused]] Rows const&... rows) {
  // Every function that names a wide row costs much time to compile, so there is none for each
  // field.
  [[maybe_unused]] flat_tuple<Rows const*...> const all{{&rows}...};
  return row<Columns...>{std::in_place, static_cast<first_element<Columns::name, Rows...> const&>(
                                            *get_at<owner_index<Columns::name, Rows...>>(all))
                                            .value...};
}

/// The same where the row is just that already.
template <class... Columns>
[[gnu::always_inline]] constexpr row<Columns...> project(columns<Columns...> /*requested*/,
                                                         row<Columns...> const& values) {
  return values;
}

template <class T>
constexpr bool is_null([[maybe_unused]] T const& value) {
  if constexpr (is_nullable<T>) {
    return !value.has_value();
  } else {
    return false;
  }
}

template <class... Columns>
constexpr bool has_null([[maybe_unused]] row<Columns...> const& values) {
  return (is_null(value_of<Columns::name>(values)) || ...);
}

/// Assigns a `std::optional` by its parts, for the reason of `optional_parts`.
template <class T, class Source>
[[gnu::always_inline]] inline void assign_value(T& target, Source const& value) {
  if constexpr (!is_nullable<Source>) {
    target = value;
  } else if (value) {
    target.emplace(*value);
  } else {
    target.reset();
  }
}

template <class... Columns>
[[gnu::always_inline]] inline void assign_row([[maybe_unused]] row<Columns...>& target,
                                              [[maybe_unused]] row<Columns...> const& values) {
  (assign_value(static_cast<element_named<row<Columns...>, Columns::name>&>(target).value,
                value_of<Columns::name>(values)),
   ...);
}

/// The plain value of one that is not null.
template <class T>
constexpr plain_t<T> const& plain(T const& value) {
  if constexpr (is_nullable<T>) {
    return *value;  // NOLINT(bugprone-unchecked-optional-access): the caller has checked.
  } else {
    return value;  // NOLINT(bugprone-return-const-ref-from-parameter): it is a field of a row.
  }
}

}  // namespace detail
}  // namespace sluice

template <class... Columns>
struct std::tuple_size<sluice::row<Columns...>>
    : std::integral_constant<std::size_t, sizeof...(Columns)> {};

template <std::size_t Index, class... Columns>
struct std::tuple_element<Index, sluice::row<Columns...>> {
  using type = typename sluice::detail::column_at<sluice::columns<Columns...>, Index>::type const;
};
