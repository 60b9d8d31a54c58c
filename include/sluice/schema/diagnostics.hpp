#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

#include <sluice/schema/diagnostic_text.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>

// A diagnostic in a job is a type in namespace `diagnostic`, whose `get_message` names the
// offending fields and types and says what to do. Checks return it instead of a schema, and it is
// reported close to the user's own line, so that one mistake gives one short error.
namespace sluice::detail {

/// The base of diagnostics.
struct check_error {};
struct accepted {};

template <class...>
inline constexpr bool reported = false;

/// A `std::string` does not outlast its constant evaluation, but this does.
template <class Diagnostic>
inline constexpr auto error_message = [] {
  constexpr auto get_text = [] { return "sluice: " + Diagnostic::get_message(); };
  std::array<char, get_text().size()> chars{};
  get_text().copy(chars.data(), chars.size());
  return chars;
}();

// Both compilers take a computed message before C++26.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wc++26-extensions"
/// Does nothing unless `Result` is a diagnostic. A compiler shows every call down to the first
/// report, so it is best called near the user's line.
template <class Result>
constexpr void report_error() {
  if constexpr (requires { Result::report_in_code(); }) {
    Result::report_in_code();
  } else if constexpr (std::is_base_of_v<check_error, Result>) {
    static_assert(false, error_message<Result>);
  }
}
#pragma GCC diagnostic pop

/// Constructing one reports `Diagnostic` without the calls that lead there, since GCC starts a new
/// trace at a virtual function. It is for a mistake in the body of an operation, which is deep in a
/// pipeline. The message must say where the mistake is.
template <class Diagnostic>
struct untraced_report final {
  virtual void report() const { report_error<Diagnostic>(); }
};

/// Naming this type in a class reports `Result`. The class stays usable, and so causes no more
/// errors.
template <class Result>
using error_reporter = std::integral_constant<void (*)(), report_error<Result>>;

/// A diagnostic whose message can say where it arose: its parameter is such as " in filter".
template <class Diagnostic>
concept locatable = requires { Diagnostic::get_message(""); };

template <class Diagnostic, class Stage>
struct in_stage : check_error {
  static constexpr std::string get_message() {
    return Diagnostic::get_message(substitute(" in {}", {get_keyword<Stage>()}));
  }
};

/// `Result` itself, unless it is a diagnostic that does not yet name its stage.
template <class Result, class Stage>
using located_in = std::conditional_t<locatable<Result>, in_stage<Result, Stage>, Result>;

template <class Result>
constexpr bool is_error(Result /*result*/) {
  return std::is_base_of_v<check_error, Result>;
}

/// `outcome`, or the diagnostic that `check` has found.
template <class Check, class Outcome>
constexpr auto unless_error(Check /*check*/, Outcome /*outcome*/) {
  return std::conditional_t<is_error(Check{}), Check, Outcome>{};
}

template <class Outcome>
constexpr Outcome first_error_or(Outcome outcome) {
  return outcome;
}

/// `outcome`, or the first diagnostic that the checks have found.
template <class Outcome, class Check, class... Later>
constexpr auto first_error_or(Outcome outcome, Check check, Later... later) {
  return unless_error(check, first_error_or(outcome, later...));
}

namespace diagnostic {

template <literal Field, class Available>
struct unknown_field : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    std::string_view const similar = find_similar_name(Field.view(), Available::names);
    return substitute(
        "no field {}{}. {}Fields: {}",
        {quote_name(Field.view()), where,
         similar.empty() ? "" : substitute("Did you mean {}? ", {quote_name(similar)}),
         spell_type<Available>()});
  }
};

template <literal Field, class Arguments>
struct unknown_argument : check_error {
  static constexpr std::string get_message() {
    return unknown_field<Field, Arguments>::get_message(
        " in the arguments of the buffer that reads it");
  }
};

template <class Expression>
struct expression_as_name : check_error {
  static constexpr std::string get_message() {
    return "this takes a field's name, without _f. For an expression, derive a field first.";
  }
};

struct already_reported : check_error {
  static constexpr void report_in_code() {}
};

template <literal Field, class Among>
struct repeated_field : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return substitute(
        "two fields{} have the name {}. Rename one: with_prefix<\"r_\"> renames a side of a join, "
        "and as<Op, names...> the results of an operation. Fields: {}",
        {where, quote_name(Field.view()), spell_type<Among>()});
  }
};

template <literal Field, class From, class To>
struct narrowed_value : check_error {
  static constexpr std::string get_message(std::string_view where = "") {
    return substitute(
        "a value of type {} does not fit the field {} ({}){} without narrowing. Declare the field "
        "with the value's type, or convert the value yourself.",
        {spell_type<From>(), quote_name(Field.view()), spell_type<To>(), where});
  }
};

}  // namespace diagnostic

template <class Schema, literal... Names>
inline constexpr bool has_each = (has<Schema, Names> && ...);

/// Accepts if the schema has every one of the names.
template <class Schema, literal First, literal... Rest>
constexpr auto check_known(fields<First, Rest...> /*names*/) {
  if constexpr (First.chars[0] == invalid_name) {
    return diagnostic::already_reported{};
  } else if constexpr (!has<Schema, First>) {
    return diagnostic::unknown_field<First, typename Schema::field_names>{};
  } else if constexpr (has_each<Schema, Rest...>) {
    return accepted{};
  } else {
    return check_known<Schema>(fields<Rest...>{});
  }
}

template <class Schema>
constexpr accepted check_known(fields<> /*names*/) {
  return {};
}

template <literal... Names>
constexpr std::size_t first_repeat(fields<Names...> /*names*/) {
  std::size_t index = 0;
  for (std::size_t const first :
       std::array<std::size_t, sizeof...(Names)>{field_index<fields<Names...>, Names>...}) {
    if (first != index) break;
    ++index;
  }
  return index;
}

/// Gives the schema back, unless two of its fields share a name.
template <class Schema>
constexpr auto check_distinct(Schema schema) {
  if constexpr (are_distinct<Schema>) {
    return schema;
  } else {
    using names = typename Schema::field_names;
    return diagnostic::repeated_field<column_at<Schema, first_repeat(names{})>::name, names>{};
  }
}

}  // namespace sluice::detail
