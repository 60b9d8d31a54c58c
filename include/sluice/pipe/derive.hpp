#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/expression/evaluation.hpp>
#include <sluice/operation/parameters.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>

namespace sluice {

namespace detail {

/// What follows the name in a `derive`: a `from`, or by mistake a bare name, which has no
/// `Names`.
template <class Names>
struct derive_input {
  using names = Names;

  constexpr derive_input() = default;
  constexpr derive_input(char const* /*name*/) {}
};
derive_input(char const*) -> derive_input<void>;

namespace diagnostic {
template <literal Field, class Result>
struct not_a_value : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "the function that derives {} returns {}. It must return a value that can be copied and "
        "default-constructed.",
        {quote_name(Field.view()), spell_type<Result>()});
  }
};

template <literal Field>
struct fields_outside_from : check_error {
  static constexpr std::string get_message() {
    return "derive takes the new field's name, and then all that it reads in one from: "
           "derive<name, from<fields...>>(function).";
  }
};
}  // namespace diagnostic

template <literal Name, class Arguments, class F>
struct derive_stage : stage<derive_stage<Name, Arguments, F>> {
  using function_arguments = Arguments;
  static constexpr std::string_view keyword = display_name<F>.empty() ? "derive" : display_name<F>;
  template <class In>
  static constexpr auto output(In /*in*/) {
    using result = decltype(check_function<F, In, Arguments>());
    if constexpr (is_error(result{})) {
      return result{};
    } else if constexpr (!std::semiregular<std::decay_t<typename result::type>>) {
      return diagnostic::not_a_value<Name, typename result::type>{};
    } else {
      constexpr bool may_skip = function_parameters<F, In, Arguments>::may_skip();
      return with_column<In, column<Name, nullable_t<viewed_t<typename result::type>, may_skip>>>{};
    }
  }

  static constexpr bool preserves(std::string_view name) { return name != Name.view(); }

  /// A field that nothing uses is not derived.
  template <class In, class Live>
  using input = only<In, without<Live, fields<Name>>,
                     std::conditional_t<has<Live, Name>, Arguments, fields<>>>;

  [[nodiscard]] auto get_state() const { return std::tie(function); }

  [[nodiscard]] std::string name() const {
    if constexpr (is_expression_function<F>) {
      return format_message("derive {} = {}", Name.view(), function.describe());
    } else {
      if (!display_name<F>.empty()) return format_message("{} {}", display_name<F>, Name.view());
      return format_message("derive {} from {}", Name.view(), join_names(Arguments::names));
    }
  }

  F function;
};

template <literal Name, class Arguments>
struct derive_builder : needs_arguments<derive_builder<Name, Arguments>> {
  template <std::copy_constructible F>
  constexpr auto operator()(F function) const {
    if constexpr (field_expression<F>) {
      return derive_stage<Name, expression_fields<F>, expression_function<F, false>>{
          {}, {std::move(function)}};
    } else {
      return derive_stage<Name, Arguments, F>{{}, std::move(function)};
    }
  }
};

template <literal Name>
struct derive_builder<Name, void> : needs_arguments<derive_builder<Name, void>> {
  constexpr invalid_pipeline operator()(auto const& /*function*/) const {
    report_error<diagnostic::fields_outside_from<Name>>();
    return invalid_pipeline{};
  }
};

}  // namespace detail

/// The fields that a `derive` reads.
template <literal... Names>
inline constexpr detail::derive_input<fields<Names...>> from{};

/// `derive<"total">("price"_f * "count"_f)` adds or replaces a field.
///
/// `derive<"total", from<"price", "count">>(fn)` does so with a value of the type that `fn`
/// returns. A null gives null, unless its parameter is a `std::optional`. Without `from`, the
/// function takes the field that it replaces.
template <literal Name, detail::derive_input From = from<Name>, detail::derive_input... Stray>
inline constexpr detail::derive_builder<
    Name, std::conditional_t<sizeof...(Stray) == 0, typename decltype(From)::names, void>>
    derive{};

}  // namespace sluice
