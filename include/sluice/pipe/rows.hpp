#pragma once

#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <range/v3/range/concepts.hpp>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/ownership.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/schema/struct_members.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/padded_vector.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

namespace detail {

/// A `Table` has a `size()`, and `get<Live>(index, text)` gives a row whose text may be in the
/// arena.
template <class Schema, class Table>
struct rows_stage : stage<rows_stage<Schema, Table>> {
  static constexpr bool is_source = true;
  static constexpr auto output(before_source /*in*/) { return check_distinct(Schema{}); }

  static std::string name() { return "rows"; }

  std::shared_ptr<Table const> table;
};

/// `element` as the `Live` fields of `Schema`, which has one for each member or, if `IsWhole`, one
/// for all of it.
template <class Schema, bool IsWhole, class... Live>
[[gnu::always_inline]] inline row<Live...> import_element(columns<Live...> /*live*/,
                                                          [[maybe_unused]] auto const& element,
                                                          [[maybe_unused]] arena& text) {
  if constexpr (IsWhole) {
    return row<Live...>{std::in_place, import_value<Live>(element, text)...};
  } else {
    return row<Live...>{
        std::in_place,
        import_value<Live>(get_member<field_index<Schema, Live::name>>(element), text)...};
  }
}

template <class Schema>
struct copied_table {
  [[nodiscard]] std::size_t size() const { return rows.size(); }

  template <class Live>
  [[gnu::always_inline]] row_of<Live> get(std::size_t index, arena& /*unused*/) const {
    return project(Live{}, rows[index]);
  }

  padded_vector<row_of<Schema>> rows;
  arena text;
};

/// Reads structs where they are. `Range` is a reference to a container, or a view or container that
/// it owns.
template <class Schema, class Range>
struct struct_table {
  [[nodiscard]] std::size_t size() const {
    return static_cast<std::size_t>(std::ranges::size(range));
  }

  template <class Live>
  [[gnu::always_inline]] row_of<Live> get(std::size_t index, arena& text) const {
    if constexpr (any_text<Live>) text.clear();
    return import_element<Schema, false>(
        Live{}, std::ranges::begin(range)[static_cast<std::ptrdiff_t>(index)], text);
  }

  Range range;
};

/// Whether workers can read its elements at once, from the memory that they are in.
template <class Range>
concept readable_in_place =
    std::ranges::random_access_range<Range const> && std::ranges::sized_range<Range const> &&
    std::is_lvalue_reference_v<std::ranges::range_reference_t<Range const>>;

template <class Schema, bool IsWhole, class Range>
auto make_rows_stage(Range&& range) {
  using plain_range = std::remove_cvref_t<Range>;
  if constexpr (!IsWhole && struct_like<ranges::range_value_t<Range>> &&
                readable_in_place<plain_range>) {
    constexpr bool is_view = ranges::view_<plain_range> || std::ranges::view<plain_range>;
    using table = struct_table<Schema, std::conditional_t<is_view, plain_range, Range>>;
    return rows_stage<Schema, table>{{}, std::make_shared<table const>(std::forward<Range>(range))};
  } else {
    auto table = std::make_shared<copied_table<Schema>>();
    if constexpr (requires { range.size(); }) table->rows.prepare(range.size());
    for (auto const& element : range)
      table->rows.push_back(import_element<Schema, IsWhole>(Schema{}, element, table->text));
    return rows_stage<Schema, copied_table<Schema>>{{}, std::move(table)};
  }
}

/// Whether one name is for all of an element, and not for its only member.
template <class Element>
constexpr bool is_one_value() {
  if constexpr (printable_value<Element> || readable_value<Element> || ordered_value<Element> ||
                !(struct_like<Element> || tuple_like<Element>)) {
    return !tuple_like<Element>;
  } else {
    return !tuple_like<Element> && count_members<Element>() != 1;
  }
}

/// A bare name takes the type `Own`.
template <field_spec Field, class Own>
struct named_column
    : std::type_identity<
          column<Field.name, std::conditional_t<std::is_void_v<typename decltype(Field)::declared>,
                                                viewed_t<Own>, typename decltype(Field)::type>>> {};

template <class Element, field_spec... Fields, std::size_t... Index>
columns<typename named_column<Fields, member_type<Element, Index>>::type...> name_elements(
    std::index_sequence<Index...>);

namespace diagnostic {

template <class Element>
struct unnamed_elements : check_error {
  static constexpr std::string get_message() {
    return "rows needs one field name for each part of an element, as in rows<\"key\", "
           "\"data\">(pairs). Only strings, rows and structs with named members can do without.";
  }
};

}  // namespace diagnostic

}  // namespace detail

/// A source of a range's elements. Strings become the field `line`, and rows and structs with named
/// members keep their fields. Others need names: `rows<"key", "data">(pairs)`.
///
/// Structs that lie in a random-access range are read in place, so a container that is not moved
/// in must outlive the runs. Any other range is copied now.
template <detail::field_spec... Fields, ranges::input_range Range>
auto rows(Range&& range) {
  using element = ranges::range_value_t<Range>;
  constexpr std::size_t count = sizeof...(Fields);
  if constexpr (count == 0 && detail::is_row<element>) {
    return detail::make_rows_stage<detail::retyped<typename element::schema_type, detail::viewed_t>,
                                   false>(range);
  } else if constexpr (count == 0 && detail::is_text<element>) {
    return rows<"line">(range);
  } else if constexpr (count == 0 && detail::named_struct<element>) {
    return detail::make_rows_stage<detail::struct_schema<element>, false>(
        std::forward<Range>(range));
  } else if constexpr (count == 1 && detail::is_one_value<element>()) {
    return detail::make_rows_stage<columns<typename detail::named_column<Fields, element>::type...>,
                                   true>(range);
  } else if constexpr (count == detail::count_members<element>()) {
    using schema =
        decltype(detail::name_elements<element, Fields...>(std::make_index_sequence<count>{}));
    return detail::make_rows_stage<schema, false>(std::forward<Range>(range));
  } else {
    detail::report_error<detail::diagnostic::unnamed_elements<element>>();
    return detail::invalid_pipeline{};
  }
}

/// `rows({"a,1", "b,2"})`.
template <detail::field_spec... Fields, std::copy_constructible Element>
auto rows(std::initializer_list<Element> elements) {
  return rows<Fields...>(std::vector(elements));
}

}  // namespace sluice
