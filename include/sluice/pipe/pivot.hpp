#pragma once

#include <string_view>

#include <sluice/operation/scalar/pivoting.hpp>
#include <sluice/operation/scalar/tokens.hpp>
#include <sluice/pipe/each.hpp>
#include <sluice/pipe/every.hpp>
#include <sluice/pipe/filter.hpp>
#include <sluice/schema/field.hpp>

// Stages that turn columns or text into rows, and rows into columns.
namespace sluice {

namespace detail {

template <literal Field, literal... Values>
inline constexpr std::string_view display_name<require_pivot_value<Field, Values...>> = "pivot on";

/// It only lasts until a `group_by` absorbs it.
template <class Aggregator, literal Field, literal... Values>
struct pivot_stage : stage<pivot_stage<Aggregator, Field, Values...>> {
  template <class In>
  static constexpr auto output(In /*in*/) {
    return diagnostic::every_without_group_by<Aggregator>{};
  }

  static auto make_row_check() { return filter<Field>(require_pivot_value<Field, Values...>{}); }
  static auto make_aggregators() {
    return every<as<where<Aggregator, equals_literal<Values>{}, Field>, Values>...>.to_stage();
  }
};

}  // namespace detail

/// `split_into_rows<"text", "word">(" ,.")` gives a row for each run of the text between any of
/// these characters, or by default white space. `word` replaces `text`.
template <literal Field, literal Token = Field>
inline constexpr auto split_into_rows = each<as<Tokens<Field>, Token>, placed::replacing>;

/// `unpivot<"month", "sales", "jan", "feb">` gives a row for each of the fields after the first two
/// names. The first of those gets the field's name, and the second its value.
template <literal Name, literal Value, literal First, literal... Rest>
inline constexpr auto unpivot =
    each<as<detail::Unpivot<First, Rest...>, Name, Value>, placed::replacing>;

/// After `group_by`, `pivot<Sum<"sales">, "month", "jan", "feb">` runs the aggregator on the rows
/// of each of these values of `month`, and names the results for them. A row with another value, or
/// with null, is a row error.
template <class Aggregator, literal Field, literal First, literal... Rest>
inline constexpr detail::pivot_stage<Aggregator, Field, First, Rest...> pivot{};

}  // namespace sluice
