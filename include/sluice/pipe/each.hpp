#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include <sluice/operation/binding.hpp>
#include <sluice/operation/parameters.hpp>
#include <sluice/pipe/operation_builder.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/other_columns.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice {

/// How a function's results are placed: what stands beside them in its output.
enum class placed : std::uint8_t {
  added,      ///< Every field of the input.
  replacing,  ///< Every field but its arguments.
  alone,      ///< Nothing.
};

namespace detail {

namespace diagnostic {
template <class Op>
struct aggregator_in_each : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "{} is an aggregator, which goes inside every<...>, after a group_by<...>. group_by<> "
        "makes one group of all rows.",
        {spell_type<Op>()});
  }
};
}  // namespace diagnostic

template <class Spec, placed Placement>
struct each_stage : stage<each_stage<Spec, Placement>> {
  template <class In, class Bound = binding<Spec, In>>
  using call = parameters<operate_method, typename Bound::type, typename Bound::arguments,
                          type_list<>, type_list<any_emit>>;

  template <class In>
  using kept = std::conditional_t<
      Placement == placed::alone, columns<>,
      without<In, std::conditional_t<Placement == placed::added, fields<>, argument_names<Spec>>>>;

  template <class In>
  using produced = nullable_if<typename binding<Spec, In>::results, call<In>::may_skip()>;

  template <class In>
  static constexpr auto output(In /*in*/) {
    if constexpr (constexpr auto checked = check_binding<Spec, In>(); is_error(checked)) {
      return checked;
    } else if constexpr (aggregator<typename binding<Spec, In>::type>) {
      return diagnostic::aggregator_in_each<Spec>{};
    } else if constexpr (constexpr auto called = call<In>::check(); is_error(called)) {
      return called;
    } else {
      return unless_error(check_no_other_columns<typename binding<Spec, In>::arguments>{},
                          check_distinct(concat<kept<In>, produced<In>>{}));
    }
  }

  static constexpr bool preserves(std::string_view /*name*/) { return Placement == placed::added; }

  template <class In, class Live>
  using input = only<In, only<kept<In>, Live>, argument_names<Spec>>;

  [[nodiscard]] auto get_state() const { return std::tie(operations); }

  static std::string name() { return format_message("each {}", describe_operation<Spec>()); }

  hana::tuple<operation_in<Spec>> operations;
};

}  // namespace detail

/// `each<Op>` or `each<Op>(arguments…)` calls `operate(arguments..., emit)` for each row, and gives
/// a row for each call of `emit`. A null gives one row with null results, unless its parameter is
/// a `std::optional`.
template <class Op, placed Placement = placed::added>
inline constexpr detail::operation_builder<detail::each_stage<Op, Placement>,
                                           detail::operation_in<Op>>
    each{};

}  // namespace sluice
