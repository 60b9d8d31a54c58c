#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/json/raw_json.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

namespace detail {

namespace diagnostic {

template <literal Field, class Type>
struct not_json : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "unnest needs a field that holds a JSON array: text, or a raw_json. {} is {}.",
        {quote_name(Field.view()), spell_type<Type>()});
  }
};

}  // namespace diagnostic

/// It reads the `Declared` fields of each element or, if it `IsWhole`, the element as that one
/// field.
template <literal Array, class Declared, bool IsWhole, bool KeepsEmpty = false>
struct unnest_stage : stage<unnest_stage<Array, Declared, IsWhole, KeepsEmpty>> {
  template <class In>
  static constexpr auto output(In /*in*/) {
    if constexpr (constexpr auto known = check_known<In>(fields<Array>{}); is_error(known)) {
      return known;
    } else if constexpr (!is_text<type_of<In, Array>> &&
                         !std::is_same_v<plain_t<type_of<In, Array>>, raw_json>) {
      return diagnostic::not_json<Array, type_of<In, Array>>{};
    } else {
      return unless_error(check_readable(Declared{}),
                          check_distinct(spliced<In, Array, nullable_if<Declared, KeepsEmpty>>{}));
    }
  }

  static constexpr bool preserves(std::string_view name) {
    return name != Array.view() && index_of<Declared>(name) == Declared::size;
  }

  template <class In, class Live>
  using input = only<In, without<Live, Declared>, fields<Array>>;

  /// An array that is empty or null gives one row of nulls, and not none.
  [[nodiscard]] unnest_stage<Array, Declared, IsWhole, true> keeping_empty() const { return {}; }

  static std::string name() {
    return format_message("unnest {} into {}", Array.view(), join_names(Declared::names));
  }
};

}  // namespace detail

/// `unnest<"items", "sku", field<"quantity", int>>` gives a row for each object in the JSON array
/// `items`, whose members replace that field. Without members, as in `unnest<field<"scores",
/// int>>`, each element does.
template <detail::field_spec Array, detail::field_spec... Members>
inline constexpr detail::unnest_stage<
    Array.name, std::conditional_t<sizeof...(Members) == 0, schema<Array>, schema<Members...>>,
    sizeof...(Members) == 0>
    unnest{};

}  // namespace sluice
