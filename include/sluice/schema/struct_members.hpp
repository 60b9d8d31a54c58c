#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <boost/hana/accessors.hpp>
#include <boost/hana/first.hpp>
#include <boost/hana/length.hpp>
#include <boost/hana/second.hpp>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>

#ifdef __cpp_impl_reflection
#include <meta>
#endif

// The members of an application's own elements: structs, tuples and rows.
namespace sluice {

namespace detail {

template <class T>
concept tuple_like = requires { sizeof(std::tuple_size<T>); };

template <class T>
concept hana_struct = hana::Struct<T>::value;

template <class T>
concept struct_like =
    hana_struct<T> || (std::is_class_v<T> && std::is_aggregate_v<T> && !tuple_like<T>);

// Both compilers have C++26's structured binding packs in C++23.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"
template <class T>
[[gnu::always_inline]] constexpr auto tie_aggregate(T& value) {
  auto& [... members] = value;
  return std::tie(members...);
}
#pragma GCC diagnostic pop

/// An element of any other type is its own only member.
template <std::size_t Index, class Element>
[[gnu::always_inline]] constexpr auto& get_member(Element& element) {
  using type = std::remove_const_t<Element>;
  if constexpr (is_row<type>) {
    return get_at<Index>(element);
  } else if constexpr (tuple_like<type>) {
    using std::get;
    return get<Index>(element);
  } else if constexpr (hana_struct<type>) {
    return hana::second(hana::at_c<Index>(hana::accessors<type>()))(element);
  } else if constexpr (struct_like<type>) {
    return std::get<Index>(tie_aggregate(element));
  } else {
    return element;
  }
}

template <class Element, std::size_t Index>
using member_type = std::remove_cvref_t<decltype(get_member<Index>(std::declval<Element&>()))>;

template <class Element>
constexpr std::size_t count_members() {
  if constexpr (tuple_like<Element>) {
    return std::tuple_size_v<Element>;
  } else if constexpr (hana_struct<Element>) {
    return decltype(hana::length(hana::accessors<Element>()))::value;
  } else if constexpr (struct_like<Element>) {
    return std::tuple_size_v<decltype(tie_aggregate(std::declval<Element&>()))>;
  } else {
    return 1;
  }
}

template <template <char...> class String, char... Characters>
constexpr literal<sizeof...(Characters) + 1> to_literal(String<Characters...> /*name*/) {
  return {{Characters..., 0}};
}

template <hana_struct T, std::size_t Index>
constexpr auto get_member_name() {
  return to_literal(
      std::remove_cvref_t<decltype(hana::first(hana::at_c<Index>(hana::accessors<T>())))>{});
}

#ifdef __cpp_impl_reflection
template <class T, std::size_t Index>
  requires(struct_like<T> && !hana_struct<T>)
consteval auto get_member_name() {
  // clang-format off
  constexpr std::string_view name = std::meta::identifier_of(
      std::meta::nonstatic_data_members_of(^^T, std::meta::access_context::current())[Index]);
  // clang-format on
  char text[name.size() + 1]{};
  name.copy(text, name.size());
  return literal(text);
}
#endif

template <class T>
concept named_struct = struct_like<T> && requires { get_member_name<T, 0>(); };

template <class T, std::size_t... I>
columns<column<get_member_name<T, I>(), viewed_t<member_type<T, I>>>...> name_members(
    std::index_sequence<I...>);

template <named_struct T>
using struct_schema = decltype(name_members<T>(std::make_index_sequence<count_members<T>()>{}));

namespace diagnostic {

template <class Struct>
struct unnamed_members : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "fields_of needs the names of the members of {}. Declare them with "
        "BOOST_HANA_DEFINE_STRUCT or BOOST_HANA_ADAPT_STRUCT, or turn on reflection.",
        {spell_type<Struct>()});
  }
};

}  // namespace diagnostic

template <class T>
constexpr auto make_member_fields() {
  if constexpr (named_struct<T>) {
    return field_spec<1, field_group<struct_schema<T>>>{""};
  } else {
    report_error<diagnostic::unnamed_members<T>>();
    return field_spec<1, void>{""};
  }
}

}  // namespace detail

/// In a list of fields, one for each member of a struct: `csv<fields_of<Order>>`.
template <detail::struct_like T>
inline constexpr auto fields_of = detail::make_member_fields<T>();

}  // namespace sluice
