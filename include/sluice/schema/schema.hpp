#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include <boost/hana/at.hpp>
#include <boost/hana/tuple.hpp>
#include <boost/hana/unpack.hpp>

#include <sluice/schema/field.hpp>

namespace sluice {

/// One field of a schema.
template <literal Name, class T>
struct column {
  static constexpr auto name = Name;
  using tag = field_tag<Name>;  ///< Compilers compare these much faster than names.
  using type = T;
};

/// The names and types of a row's fields, in order. Write it as `schema<…>`.
template <class... Columns>
struct columns {
  using field_names = fields<Columns::name...>;
  static constexpr std::size_t size = sizeof...(Columns);
  static constexpr auto names = field_names::names;
};

namespace detail {

/// As the type of a `field_spec`, it stands for all fields of `Schema`.
template <class Schema>
struct field_group {};

template <field_spec Field, class Declared = typename decltype(Field)::declared>
struct spec_schema
    : std::type_identity<columns<column<Field.name, typename decltype(Field)::type>>> {};
template <field_spec Field, class Schema>
struct spec_schema<Field, field_group<Schema>> : std::type_identity<Schema> {};

template <class... Schemas>
struct joined_schemas;

template <field_spec... Fields>
struct declared_schema : joined_schemas<columns<>, typename spec_schema<Fields>::type...> {};

}  // namespace detail

/// Declares a schema: `schema<"key", field<"count", std::int64_t>>`.
template <detail::field_spec... Fields>
using schema = typename detail::declared_schema<Fields...>::type;

// The algebra of schemas. A `Names` parameter is a `fields<…>` or a schema.
namespace detail {

namespace hana = boost::hana;

template <class T>
inline constexpr bool is_schema = false;
template <class... Columns>
inline constexpr bool is_schema<columns<Columns...>> = true;

template <class T>
inline constexpr bool is_field_list = false;
template <literal... Names>
inline constexpr bool is_field_list<fields<Names...>> = true;

/// Where `name` first stands in the list, or the list's size.
template <class Names>
constexpr std::size_t index_of(std::string_view name) {
  std::size_t index = 0;
  while (index < Names::size && Names::names[index] != name) ++index;
  return index;
}

/// Where each name of `Part` stands in `Whole`.
template <class Whole, class Part>
constexpr auto indices_in() {
  std::array<std::size_t, Part::size> indices{};
  for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = index_of<Whole>(Part::names[i]);
  return indices;
}

// What follows runs for every field of every stage, so the compiler finds things by deducing a base
// class, and instantiates no function for it.

template <std::size_t Index, class T>
struct numbered : std::type_identity<T> {};

template <class Indices, class... Ts>
struct numbered_list;
template <std::size_t... I, class... Ts>
struct numbered_list<std::index_sequence<I...>, Ts...> : numbered<I, Ts>... {};

template <class List>
struct numbering;
template <class... Columns>
struct numbering<columns<Columns...>> {
  using types = numbered_list<std::index_sequence_for<Columns...>, Columns...>;
  using names = numbered_list<std::index_sequence_for<Columns...>, typename Columns::tag...>;
};
template <literal... Names>
struct numbering<fields<Names...>> {
  using names = numbered_list<std::make_index_sequence<sizeof...(Names)>, field_tag<Names>...>;
};

template <std::size_t Index, class T>
std::type_identity<T> type_numbered(numbered<Index, T> const*);
template <class T, std::size_t Index>
std::integral_constant<std::size_t, Index> number_of(numbered<Index, T> const*);

template <class Names>
using names_pointer = typename numbering<Names>::names const*;

template <class Names, class Tag>
inline constexpr bool has_tag =
    __is_base_of(std::type_identity<Tag>, typename numbering<Names>::names);

template <class Names, literal Name>
inline constexpr bool has = has_tag<Names, field_tag<Name>>;

/// Empty bases share an address unless they are of one type.
template <class Names>
inline constexpr bool are_distinct = sizeof(typename numbering<Names>::names) == 1;

/// The same as `index_of`, which it needs only for a name that is missing or repeated.
template <class Names, literal Name>
inline constexpr std::size_t field_index = index_of<Names>(Name.view());
template <class Names, literal Name>
  requires requires { number_of<field_tag<Name>>(names_pointer<Names>{}); }
inline constexpr std::size_t field_index<Names, Name> =
    decltype(number_of<field_tag<Name>>(names_pointer<Names>{}))::value;

template <class Schema, std::size_t Index>
using column_at = typename decltype(type_numbered<Index>(
    static_cast<typename numbering<Schema>::types const*>(nullptr)))::type;

template <class Schema, literal Name>
using type_of = typename column_at<Schema, field_index<Schema, Name>>::type;

/// Joins schemas, eight at a time.
template <class... Schemas>
struct joined_schemas : joined_schemas<Schemas..., columns<>> {};
template <class... A>
struct joined_schemas<columns<A...>> {
  using type = columns<A...>;
};
template <class... A, class... B, class... C, class... D, class... E, class... F, class... G,
          class... H, class... Rest>
struct joined_schemas<columns<A...>, columns<B...>, columns<C...>, columns<D...>, columns<E...>,
                      columns<F...>, columns<G...>, columns<H...>, Rest...>
    : joined_schemas<columns<A..., B..., C..., D..., E..., F..., G..., H...>, Rest...> {};

template <class... Schemas>
using concat = typename joined_schemas<Schemas...>::type;

/// `Test::passes<Column>` says which to keep.
template <class Schema, class Test>
struct filtering;
template <class... Columns, class Test>
struct filtering<columns<Columns...>, Test>
    : joined_schemas<
          std::conditional_t<Test::template passes<Columns>, columns<Columns>, columns<>>...> {};

template <class Schema, class Test>
using filtered = typename filtering<Schema, Test>::type;

template <bool Listed, class... Names>
struct listed_in {
  template <class Column>
  static constexpr bool passes = (has_tag<Names, typename Column::tag> || ...) == Listed;
};

/// The columns that any of the lists names, in the schema's order.
template <class Schema, class... Names>
using only = filtered<Schema, listed_in<true, Names...>>;

/// The columns that none of the lists names.
template <class Schema, class... Names>
using without = filtered<Schema, listed_in<false, Names...>>;

/// The first column of each name in the schemas.
template <class... Schemas>
struct schema_union : std::type_identity<concat<columns<>, Schemas...>> {};
template <class First, class Second, class... Later>
struct schema_union<First, Second, Later...>
    : schema_union<concat<First, without<Second, First>>, Later...> {};

template <literal... A, literal... B>
fields<A..., B...> concat_names(fields<A...>, fields<B...>);

template <class Schema, literal... Names>
columns<column<Names, type_of<Schema, Names>>...> pick_columns(fields<Names...>);

/// The named columns, in the list's order.
template <class Schema, class Fields>
using pick = decltype(pick_columns<Schema>(Fields{}));

template <class... Columns, literal... Names>
columns<column<Names, typename Columns::type>...> rename_columns(columns<Columns...>,
                                                                 fields<Names...>);

/// The same types under new names, by position.
template <class Schema, class Fields>
using renamed = decltype(rename_columns(Schema{}, Fields{}));

template <template <class> class Change, class... Columns>
columns<column<Columns::name, Change<typename Columns::type>>...> retype_columns(
    columns<Columns...>);

/// The same names, with each type `T` changed to `Change<T>`.
template <class Schema, template <class> class Change>
using retyped = decltype(retype_columns<Change>(Schema{}));

template <class T>
using always_nullable = nullable_t<T>;

template <class Schema, bool Nullable>
using nullable_if = std::conditional_t<Nullable, retyped<Schema, always_nullable>, Schema>;

template <literal Name, class New, class... Columns>
concat<columns<>, std::conditional_t<std::is_same_v<typename Columns::tag, field_tag<Name>>, New,
                                     columns<Columns>>...>
    splice_columns(columns<Columns...>);

/// With the columns of `New` instead of the one called `Name`.
template <class Schema, literal Name, class New>
using spliced = decltype(splice_columns<Name, New>(Schema{}));

template <class Schema, class New>
constexpr auto put_column() {
  if constexpr (has<Schema, New::name>) {
    return spliced<Schema, New::name, columns<New>>{};
  } else {
    return concat<Schema, columns<New>>{};
  }
}

/// With `New` instead of the column of its name, or else at the end.
template <class Schema, class New>
using with_column = decltype(put_column<Schema, New>());

template <class Schema>
inline constexpr bool all_nullable = false;
template <class... Columns>
inline constexpr bool all_nullable<columns<Columns...>> =
    (is_nullable<typename Columns::type> && ...);

template <class Schema>
inline constexpr bool any_text = false;
template <class... Columns>
inline constexpr bool any_text<columns<Columns...>> = (is_text<typename Columns::type> || ...);

}  // namespace detail
}  // namespace sluice
