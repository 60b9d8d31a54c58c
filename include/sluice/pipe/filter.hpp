#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/expression/evaluation.hpp>
#include <sluice/operation/binding.hpp>
#include <sluice/operation/parameters.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>

namespace sluice {

namespace detail {

namespace diagnostic {
template <class Result>
struct not_a_predicate : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return substitute("the function{} must return bool, and not {}.",
                      {where, spell_type<Result>()});
  }
};
}  // namespace diagnostic

/// What becomes of a row that fails the test.
enum class purpose : std::uint8_t { filter, assertion, counter };

template <class Arguments, class F, purpose Purpose = purpose::filter>
struct filter_stage : stage<filter_stage<Arguments, F, Purpose>> {
  using function_arguments = Arguments;
  static constexpr std::string_view keyword = !display_name<F>.empty()        ? display_name<F>
                                              : Purpose == purpose::filter    ? "filter"
                                              : Purpose == purpose::assertion ? "assert_that"
                                                                              : "count_if";
  template <class In>
  static constexpr auto output(In in) {
    // An assertion that a null fails is a row error, and so loses no row.
    using result = std::conditional_t<Purpose == purpose::assertion,
                                      decltype(check_function<F, In, Arguments>()),
                                      decltype(check_predicate<F, In, Arguments>())>;
    if constexpr (is_error(result{})) {
      return result{};
    } else if constexpr (!std::is_same_v<std::remove_cvref_t<typename result::type>, bool>) {
      return diagnostic::not_a_predicate<typename result::type>{};
    } else {
      return in;
    }
  }

  static constexpr bool preserves(std::string_view /*name*/) { return Purpose == purpose::filter; }

  template <class In, class Live>
  using input = only<In, Live, Arguments>;

  [[nodiscard]] auto get_state() const { return std::tie(function, label); }

  [[nodiscard]] std::string name() const {
    if constexpr (is_expression_function<F>) {
      return format_message("{} {}", keyword, function.describe());
    } else {
      return format_message("{} {}", keyword, join_names(Arguments::names));
    }
  }

  F function;
  /// An assertion's rule, or a counter's name. A filter has none, and so may be trivial to copy.
  std::conditional_t<Purpose == purpose::filter, std::string_view, std::string> label{};
};

/// An expression names its own fields.
template <class Arguments, purpose Purpose, class Test>
auto make_filter_stage(Test test, auto... label) {
  if constexpr (field_expression<Test>) {
    return filter_stage<expression_fields<Test>, condition_function<Test>, Purpose>{
        {}, {std::move(test)}, std::move(label)...};
  } else {
    return filter_stage<Arguments, Test, Purpose>{{}, std::move(test), std::move(label)...};
  }
}

}  // namespace detail

/// `filter("a"_f > "b"_f)` keeps the rows for which an expression is true.
///
/// `filter<"a", "b">(fn)` keeps those for which `fn(a, b)` is. A null drops the row, unless its
/// parameter is a `std::optional`. With several fields, a nullable one must have such a parameter.
template <literal... Arguments, std::copy_constructible Test = detail::every_row>
auto filter(Test test) {
  return detail::make_filter_stage<fields<Arguments...>, detail::purpose::filter>(std::move(test));
}

/// `assert_that("is positive", "price"_f > 0)` rejects each row for which a test, as in `filter`,
/// is not true. The record goes to the trap or, without one, fails the flow.
template <literal... Arguments, std::copy_constructible Test>
auto assert_that(std::string label, Test test) {
  return detail::make_filter_stage<fields<Arguments...>, detail::purpose::assertion>(
      std::move(test), std::move(label));
}

/// `count_if("errors", "status"_f >= 500)` passes on every row, and counts in the run's report
/// those for which a test, as in `filter`, is true.
template <literal... Arguments, std::copy_constructible Test>
auto count_if(std::string label, Test test) {
  return detail::make_filter_stage<fields<Arguments...>, detail::purpose::counter>(
      std::move(test), std::move(label));
}

}  // namespace sluice
