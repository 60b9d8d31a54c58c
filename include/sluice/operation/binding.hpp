#pragma once

#include <concepts>
#include <span>
#include <string>
#include <type_traits>

#include <sluice/expression/evaluation.hpp>
#include <sluice/operation/concepts.hpp>
#include <sluice/operation/parameters.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/error.hpp>

namespace sluice {

/// `Op`, reading these fields instead of its `arguments`.
template <class Op, literal... Arguments>
struct on;

/// `Op`, with these names for its `results`.
template <class Op, literal... Results>
struct as;

/// The aggregator `Op`, given only the rows for which an expression is true: `where<Count,
/// "status"_f >= 500>`. `Test` may also be a lambda of `Fields` that captures nothing.
template <class Op, auto Test, literal... Fields>
struct where;

namespace detail {

struct every_row {
  constexpr bool operator()() const { return true; }
};

struct is_true {
  constexpr bool operator()(std::same_as<bool> auto flag) const { return flag; }
};

/// An operation and the names that `on` and `as` have given it, or void.
template <class Spec>
struct rebinding {
  using operation = Spec;
  using arguments = void;
  using results = void;
  using test_names = fields<>;
  static constexpr auto test = every_row{};
};
template <class Spec, literal... Names>
struct rebinding<on<Spec, Names...>> : rebinding<Spec> {
  using arguments = fields<Names...>;
};
template <class Spec, literal... Names>
struct rebinding<as<Spec, Names...>> : rebinding<Spec> {
  using results = fields<Names...>;
};

template <class Spec, auto Test, literal... Names>
struct rebinding<where<Spec, Test, Names...>> : rebinding<Spec> {
  static_assert(std::is_same_v<decltype(rebinding<Spec>::test), every_row const>,
                "sluice: an aggregator takes one where. Put both conditions in one test.");
  using test_names =
      std::conditional_t<field_expression<std::remove_const_t<decltype(Test)>>,
                         expression_fields<std::remove_const_t<decltype(Test)>>, fields<Names...>>;
  static constexpr auto test = Test;
};

/// `Spec`, whose test has been evaluated into the field `Flag`.
template <class Spec, literal Flag>
struct with_flag;

template <class Spec, literal Flag>
struct rebinding<with_flag<Spec, Flag>> : rebinding<Spec> {
  using test_names = fields<Flag>;
  static constexpr auto test = is_true{};
};

template <class Spec>
using test_type = std::remove_const_t<decltype(rebinding<Spec>::test)>;

template <class Spec>
using predicate_type = decltype(make_predicate(rebinding<Spec>::test));

template <class Spec>
using operation_in = typename rebinding<Spec>::operation;

template <class Explicit, class Default>
using explicit_or = std::conditional_t<std::is_void_v<Explicit>, Default, Explicit>;

template <class Spec>
using argument_names =
    explicit_or<typename rebinding<Spec>::arguments, typename operation_in<Spec>::arguments>;

/// `name(arguments)`, and then the `condition` unless it is empty.
std::string describe_call(std::string_view name, std::span<std::string_view const> arguments,
                          std::string_view condition);

/// A window's name includes that of its aggregator.
template <class Op>
auto get_operation_name() {
  if constexpr (requires { typename Op::aggregator_type; }) {
    return format_message("{}<{}>", get_type_name<Op>(),
                          get_type_name<typename Op::aggregator_type>());
  } else {
    return get_type_name<Op>();
  }
}

template <class Spec>
std::string describe_operation() {
  auto const name = get_operation_name<operation_in<Spec>>();
  if constexpr (field_expression<test_type<Spec>>) {
    return describe_call(name, argument_names<Spec>::names,
                         describe_node(rebinding<Spec>::test).text);
  } else {
    return describe_call(name, argument_names<Spec>::names,
                         join_names(rebinding<Spec>::test_names::names));
  }
}

/// The operation for these arguments, or void if it has none.
template <class Op, class... Columns>
auto typed_for(columns<Columns...> /*arguments*/) {
  if constexpr (requires { typename Op::results; }) {
    return std::type_identity<Op>{};
  } else if constexpr (requires {
                         typename Op::template typed<
                             std::conditional_t<takes_nulls<Op>, typename Columns::type,
                                                plain_t<typename Columns::type>>...>::results;
                       }) {
    return std::type_identity<typename Op::template typed<std::conditional_t<
        takes_nulls<Op>, typename Columns::type, plain_t<typename Columns::type>>...>>{};
  } else {
    return std::type_identity<void>{};
  }
}

/// An operation as it applies to rows of `In`.
template <class Spec, class In>
struct binding {
  using declared = operation_in<Spec>;
  /// Under the names that they have in `In`.
  using arguments = pick<In, argument_names<Spec>>;
  using type = typename decltype(typed_for<declared>(arguments{}))::type;
  using results =
      renamed<typename type::results,
              explicit_or<typename rebinding<Spec>::results, typename type::results::field_names>>;

  /// A `typed<…>` is made from the declared operation if it can be, to see its settings.
  static type make(declared const& op) {
    if constexpr (std::is_same_v<type, declared>) {
      return op;
    } else if constexpr (std::is_empty_v<declared> && std::default_initializable<type>) {
      return type{};
    } else {
      return type{op};
    }
  }
};

namespace diagnostic {

template <class Op>
struct not_an_operation : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "{} is not an operation, which is a copyable struct with `using arguments = fields<...>` "
        "and `using results = schema<...>`.",
        {spell_type<Op>()});
  }
};

template <class Op, class Explicit>
struct wrong_number_of_names : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "{} is given the names {}. on<Op, ...> takes one name for each of the operation's "
        "arguments, and as<Op, ...> one for each of its results.",
        {spell_type<Op>(), spell_type<Explicit>()});
  }
};

template <class... Ops>
struct missing_constructor_arguments : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "{} needs constructor arguments. Write every<Op>(arguments...) or each<Op>(arguments...), "
        "with one operation to a stage.",
        {list_texts({(std::default_initializable<Ops> ? " " : spell_type<Ops>())...})});
  }
};

}  // namespace diagnostic

template <class Op, class Explicit, class Declared>
constexpr auto check_name_count() {
  if constexpr (explicit_or<Explicit, Declared>::size == Declared::size) {
    return accepted{};
  } else {
    return diagnostic::wrong_number_of_names<Op, Explicit>{};
  }
}

/// Accepts if `binding<Spec, In>` is valid.
template <class Spec, class In>
constexpr auto check_binding() {
  using op = operation_in<Spec>;
  if constexpr (!operation<op>) {
    return diagnostic::not_an_operation<op>{};
  } else if constexpr (constexpr auto counted =
                           check_name_count<op, typename rebinding<Spec>::arguments,
                                            typename op::arguments>();
                       is_error(counted)) {
    return counted;
  } else if constexpr (constexpr auto known = check_known<In>(argument_names<Spec>{});
                       is_error(known)) {
    return known;
  } else {
    using arguments = pick<In, argument_names<Spec>>;
    using type = typename decltype(typed_for<op>(arguments{}))::type;
    if constexpr (std::is_void_v<type>) {
      return diagnostic::wrong_argument_types<op, arguments>{};
    } else if constexpr (!is_schema<typename type::results>) {
      return diagnostic::not_an_operation<op>{};
    } else {
      return check_name_count<op, typename rebinding<Spec>::results,
                              typename type::results::field_names>();
    }
  }
}

}  // namespace detail

/// The aggregator `Op`, given only the rows in which a `bool` field is true.
template <class Op, literal Flag>
using when = where<Op, detail::is_true{}, Flag>;

}  // namespace sluice
