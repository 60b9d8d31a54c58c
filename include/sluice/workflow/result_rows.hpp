#pragma once

#include <concepts>
#include <optional>
#include <string>
#include <type_traits>

#include <sluice/operator/serialized_rows.hpp>
#include <sluice/pipe/reshape.hpp>
#include <sluice/plan/planner.hpp>
#include <sluice/schema/narrowing.hpp>
#include <sluice/schema/other_columns.hpp>
#include <sluice/schema/struct_members.hpp>

// How a pipe's rows reach the application: as bytes, and then as elements that own their values.
namespace sluice::detail {

template <class Serializer>
struct result_stage : stage<result_stage<Serializer>> {
  static constexpr after_sink output(auto /*in*/) { return {}; }
  static std::string name() { return "collect"; }

  byte_sink* target;
};

template <class Serializer>
struct lowering<result_stage<Serializer>> {
  template <class In>
  static serializing_sink<In, Serializer> lower(lowering_site site,
                                                result_stage<Serializer> const& stage,
                                                auto const& /*downstream*/) {
    site.add_node(stage).fields = In::names;
    return {stage.target};
  }
};

/// The plan that sends the fields `Schema` of `pipe` to `target`.
template <class Schema, class Serializer = row_serializer, class Pipe>
logical_plan plan_results(Pipe const& pipe, byte_sink& target) {
  result_stage<Serializer> const sink{{}, &target};
  if constexpr (std::is_same_v<Schema, ending<Pipe>>) {
    return make_logical_plan(pipe | sink);
  } else {
    return make_logical_plan(pipe | select_stage<typename Schema::field_names, true>{} | sink);
  }
}

namespace diagnostic {

template <class Element, class Fields>
struct wrong_number_of_members : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "{} needs one member for each field, in their order: {}. Put retain<...> at the end of the "
        "pipe.",
        {spell_type<Element>(), spell_type<Fields>()});
  }
};

template <literal Field, class FieldType, class Member>
struct unsuitable_member : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "a member of type {} cannot hold every value of {} ({}). Text needs a std::string, and a "
        "nullable field a std::optional.",
        {simplify_spelling(std::string(get_compiler_spelling<Member>())), quote_name(Field.view()),
         spell_type<FieldType>()});
  }
};

}  // namespace diagnostic

template <class Column, class Member>
using check_member =
    std::conditional_t<converts_safely<owned_t<typename Column::type>, Member>() &&
                           std::is_same_v<Member, owned_t<Member>>,
                       accepted,
                       diagnostic::unsuitable_member<Column::name, typename Column::type, Member>>;

template <class Element, class... Columns>
constexpr auto check_members(columns<Columns...> schema) {
  if constexpr (sizeof...(Columns) != count_members<Element>()) {
    return diagnostic::wrong_number_of_members<Element, fields<Columns::name...>>{};
  } else {
    return first_error_or(
        schema,
        check_member<Columns,
                     member_type<Element, field_index<columns<Columns...>, Columns::name>>>{}...);
  }
}

/// Gives the fields of `Pipe` that fill an `Element`, in the order of its members, or a diagnostic.
/// A void one has all.
template <class Element, class Pipe>
constexpr auto check_results() {
  using out = ending<Pipe>;
  if constexpr (std::is_same_v<out, invalid_pipeline> || is_error(out{})) {
    return out{};
  } else if constexpr (!is_schema<out>) {
    return diagnostic::incomplete_flow<Pipe>{};
  } else if constexpr (std::is_void_v<Element>) {
    return unless_error(check_no_other_columns<out>{}, out{});
  } else if constexpr (!named_struct<Element>) {
    return unless_error(check_no_other_columns<out>{}, check_members<Element>(out{}));
  } else if constexpr (constexpr auto known =
                           check_known<out>(typename struct_schema<Element>::field_names{});
                       is_error(known)) {
    return known;
  } else {
    return check_members<Element>(pick<out, typename struct_schema<Element>::field_names>{});
  }
}

template <class Element, class Pipe>
using result_schema = decltype(check_results<Element, Pipe>());

/// Void, or a struct or a tuple that can be filled member by member.
template <class T>
concept result_element =
    std::is_void_v<T> || (std::default_initializable<T> && (struct_like<T> || tuple_like<T>));

template <class Element, class Schema>
using element_or_row =
    std::conditional_t<std::is_void_v<Element>, row_of<retyped<Schema, owned_t>>, Element>;

/// It reuses the capacity of a string.
template <class Member, class T>
[[gnu::always_inline]] inline void assign_member(Member& member, T const& value) {
  if constexpr (is_nullable<T>) {
    if (value) {
      assign_member(member, *value);
    } else {
      member.reset();
    }
  } else if constexpr (is_text<Member>) {
    member = value;
  } else {
    member = static_cast<plain_t<Member>>(value);
  }
}

/// Fills `element` from the serialized row at `cursor`, and advances that.
template <class... Columns>
[[gnu::always_inline]] inline void read_element(columns<Columns...> /*schema*/,
                                                [[maybe_unused]] char const*& cursor,
                                                [[maybe_unused]] auto& element) {
  (assign_member(get_member<field_index<columns<Columns...>, Columns::name>>(element),
                 read_value<typename Columns::type>(cursor)),
   ...);
}

}  // namespace sluice::detail
