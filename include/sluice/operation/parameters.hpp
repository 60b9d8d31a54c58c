#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>

#include <sluice/expression/evaluation.hpp>
#include <sluice/operation/concepts.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/narrowing.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>

// How fields reach the parameters of a user's function: the null and narrowing rules.
//
// A generic function has no signature to inspect. But a parameter that is `auto` cannot be deduced
// from braces, and any other is initialised by them, so calling with `{probe}` at one index shows
// what that parameter accepts.
namespace sluice::detail {

template <class... Ts>
struct type_list {};

struct call_method {
  template <class F, class... Args>
  static auto plain(F& f, Args&&... args) -> decltype(void(f(args...)));
  template <class F, class... Before, class... After>
  static auto braced(F& f, type_list<Before...>, auto probe, type_list<After...>)
      -> decltype(void(f(std::declval<Before>()..., {probe}, std::declval<After>()...)));
};

struct aggregate_method {
  template <class F, class... Args>
  static auto plain(F& f, Args&&... args) -> decltype(void(f.aggregate(args...)));
  template <class F, class... Before, class... After>
  static auto braced(F& f, type_list<Before...>, auto probe, type_list<After...>)
      -> decltype(void(f.aggregate(std::declval<Before>()..., {probe}, std::declval<After>()...)));
};

struct operate_method {
  template <class F, class... Args>
  static auto plain(F& f, Args&&... args) -> decltype(void(f.operate(args...)));
  template <class F, class... Before, class... After>
  static auto braced(F& f, type_list<Before...>, auto probe, type_list<After...>)
      -> decltype(void(f.operate(std::declval<Before>()..., {probe}, std::declval<After>()...)));
};

/// Stands for `emit` in a call that is only probed.
struct any_emit {
  void operator()(auto const&... /*values*/) const {}
};

/// A function with a last resort that takes anything. If even this cannot be called, the function's
/// own parameters did suit the arguments, and its body is invalid.
template <class F>
struct with_fallback_overload : F {
  using takes_anything = void (*)(...);
  operator takes_anything() const;
};

/// What is tried in a parameter's place. A function that `takes_nulls` gets fields as they are.
template <class F, class T>
using tried_with = std::conditional_t<takes_nulls<F>, T, plain_t<T>>;

/// Clang can tell only at the first attempt at a call, so this is asked before any other. It is not
/// asked of other classes, which may delete one overload so that another is used.
template <class F, class Arguments>
inline constexpr bool has_invalid_body = false;
template <class F, class... Columns>
  requires(is_lambda<F>())
inline constexpr bool has_invalid_body<F, columns<Columns...>> =
    !requires(with_fallback_overload<F>& f,
              tried_with<F, typename Columns::type> const&... values) { f(values...); };

/// Converts to just the types that would narrow a `From`.
template <class From>
struct narrowing_probe {
  template <class To>
    requires(std::is_arithmetic_v<To> && !holds_every_value<From, To>())
  operator To() const;
};

namespace diagnostic {

template <class Function, class Arguments>
struct wrong_argument_types : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return substitute(
        "{}{} cannot take the fields {}. A function needs one parameter for each, by value or "
        "const reference. A field is text unless it is declared otherwise, as in field<\"data\", "
        "std::int64_t>.",
        {spell_type<Function>(), where, spell_type<Arguments>()});
  }
};

/// An error in a body has had the compiler's own error, after which no code is generated. So this
/// one shows only where the call was invalid after all.
[[gnu::error(
    "sluice: a field converts to a lambda's parameter in more than one way, or in none that is "
    "allowed. Give the parameter the field's type")]] void
reject_call();

struct invalid_function : check_error {
  static void report_in_code() { reject_call(); }
};

template <class Arguments>
struct null_skips_predicate : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return substitute(
        "the predicate{} takes {}, and a null in one would fail it even where the others satisfy "
        "it. Declare the nullable field's parameter as std::optional, or put drop_nulls before it.",
        {where, spell_type<Arguments>()});
  }
};

template <literal Field, class FieldType, class Function>
struct narrowed_argument : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return substitute(
        "{} ({}) would be narrowed into its parameter of {}{}. Give the parameter the field's "
        "type, or auto.",
        {quote_name(Field.view()), spell_type<FieldType>(), spell_type<Function>(), where});
  }
};

}  // namespace diagnostic

/// The diagnostic of giving `F` these fields. The function of a built-in stage may have its own
/// words.
template <class F, class Arguments>
struct type_mismatch : std::type_identity<diagnostic::wrong_argument_types<F, Arguments>> {};
template <class F, class Arguments>
  requires requires { typename F::template type_mismatch<Arguments>; }
struct type_mismatch<F, Arguments>
    : std::type_identity<typename F::template type_mismatch<Arguments>> {};

/// The call `Method(f, Leading..., fields..., Trailing...)`, where the fields are `Arguments`.
template <class Method, class F, class Arguments, class Leading = type_list<>,
          class Trailing = type_list<>, class = std::make_index_sequence<Arguments::size>>
class parameters;

template <class Method, class F, class... Columns, class... Leading, class... Trailing,
          std::size_t... Index>
class parameters<Method, F, columns<Columns...>, type_list<Leading...>, type_list<Trailing...>,
                 std::index_sequence<Index...>> {
  template <class T>
  using tried = tried_with<F, T>;

  template <class... Values>
  static constexpr bool takes = requires(F& f, Values const&... values) {
    Method::plain(f, std::declval<Leading>()..., values..., std::declval<Trailing>()...);
  };

  /// Text is passed as views, unless the function only takes `std::string`.
  static constexpr bool takes_views = takes<tried<typename Columns::type>...>;

  template <class T>
  using passed = std::conditional_t<takes_views, T, owned_t<T>>;

  template <std::size_t I>
  using plain_at = passed<tried<typename column_at<columns<Columns...>, I>::type>> const&;

  template <class Probe, std::size_t... Before, std::size_t... After>
  static constexpr bool takes_between(std::index_sequence<Before...> /*before*/,
                                      std::index_sequence<After...> /*after*/) {
    using before = type_list<Leading..., plain_at<Before>...>;
    using after = type_list<plain_at<sizeof...(Before) + 1 + After>..., Trailing...>;
    return requires(F& f, Probe probe) { Method::braced(f, before{}, probe, after{}); };
  }

  template <std::size_t I, class Probe>
  static constexpr bool takes_at = takes_between<Probe>(
      std::make_index_sequence<I>{}, std::make_index_sequence<sizeof...(Columns) - I - 1>{});

  template <std::size_t I, class T>
  static constexpr bool is_narrowed() {
    if constexpr (std::is_arithmetic_v<T>) {
      return takes_at<I, narrowing_probe<T>>;
    } else {
      return false;
    }
  }

  /// Whether a null in this place keeps the function from being called.
  template <std::size_t I, class T>
  static constexpr bool stops_at_null() {
    if constexpr (is_nullable<T> && !takes_nulls<F>) {
      return !takes_at<I, std::nullopt_t>;
    } else {
      return false;
    }
  }

  template <std::size_t I, class T>
  using argument = passed<std::conditional_t<stops_at_null<I, T>(), plain_t<T>, T>>;

  template <std::size_t I, class T>
  [[gnu::always_inline]] static decltype(auto) pass(T const& value) {
    if constexpr (stops_at_null<I, T>()) {
      return pass<I>(plain(value));
    } else if constexpr (std::is_same_v<passed<T>, T>) {
      return (value);
    } else {
      return passed<T>(value);
    }
  }

 public:
  static constexpr auto check() {
    if constexpr (!takes<passed<tried<typename Columns::type>>...>) {
      return typename type_mismatch<F, columns<Columns...>>::type{};
    } else if constexpr ((is_narrowed<Index, plain_t<typename Columns::type>>() || ...)) {
      constexpr std::size_t first = std::min(
          {(is_narrowed<Index, plain_t<typename Columns::type>>() ? Index : sizeof...(Index))...});
      using narrowed = column_at<columns<Columns...>, first>;
      return diagnostic::narrowed_argument<narrowed::name, typename narrowed::type, F>{};
    } else {
      return accepted{};
    }
  }

  /// Whether some row could be kept from the function by a null.
  static constexpr bool may_skip() {
    return (stops_at_null<Index, typename Columns::type>() || ...);
  }

  /// The type of `f(fields...)`.
  static constexpr auto result() {
    return std::type_identity<
        std::invoke_result_t<F&, argument<Index, typename Columns::type> const&...>>{};
  }

  /// Calls `body` with the row's fields as the function takes them. Returns false instead if one is
  /// null and its parameter is not a `std::optional`.
  template <class Row, class Body>
  [[gnu::always_inline]] static bool apply([[maybe_unused]] Row const& values, Body body) {
    if (((stops_at_null<Index, typename Columns::type>() &&
          is_null(value_of<Columns::name>(values))) ||
         ...)) {
      return false;
    }
    body(pass<Index>(value_of<Columns::name>(values))...);
    return true;
  }
};

/// The same interface for an expression, which takes a row and has null rules of its own.
template <class F, class Arguments>
struct expression_parameters {
  static constexpr auto check() { return result(); }
  static constexpr bool may_skip() { return false; }
  static constexpr auto result() { return F::template deduce<Arguments>(); }

  [[gnu::always_inline]] static bool apply(auto const& values, auto body) {
    body(project(Arguments{}, values));
    return true;
  }
};

template <class F, class In, class Arguments>
using function_parameters =
    std::conditional_t<is_expression_function<F>, expression_parameters<F, pick<In, Arguments>>,
                       parameters<call_method, F, pick<In, Arguments>>>;

/// Gives the `std::type_identity` of what `f(arguments...)` returns, or a diagnostic.
template <class F, class In, class Arguments>
constexpr auto check_function() {
  if constexpr (constexpr auto known = check_known<In>(Arguments{}); is_error(known)) {
    return known;
  } else if constexpr (has_invalid_body<F, pick<In, Arguments>>) {
    return diagnostic::invalid_function{};
  } else if constexpr (constexpr auto checked = function_parameters<F, In, Arguments>::check();
                       is_error(checked)) {
    return checked;
  } else {
    return function_parameters<F, In, Arguments>::result();
  }
}

/// `check_function` for a predicate that selects rows.
template <class F, class In, class Arguments>
constexpr auto check_predicate() {
  if constexpr (constexpr auto result = check_function<F, In, Arguments>(); is_error(result)) {
    return result;
  } else if constexpr (Arguments::size > 1 && function_parameters<F, In, Arguments>::may_skip()) {
    return diagnostic::null_skips_predicate<pick<In, Arguments>>{};
  } else {
    return result;
  }
}

}  // namespace sluice::detail
