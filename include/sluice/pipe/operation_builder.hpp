#pragma once

#include <concepts>
#include <string>
#include <tuple>
#include <utility>

#include <sluice/expression/expression.hpp>
#include <sluice/operation/binding.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice::detail {

namespace diagnostic {
/// An operation may have a sentence of `constructor_advice`.
template <class Op, class... Arguments>
struct wrong_constructor_arguments : check_error {
  static constexpr std::string get_message() {
    std::string message = substitute("{} has no constructor that takes {}.",
                                     {spell_type<Op>(), spell_types<Arguments...>()});
    if constexpr (requires { Op::constructor_advice; })
      message.append(" ").append(Op::constructor_advice);
    return message;
  }
};
template <class... Ops>
struct shared_constructor_arguments : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "constructor arguments go to one operation, but this stage has {}. Write "
        "every<A>(arguments...) | every<B>.",
        {spell_types<Ops...>()});
  }
};
}  // namespace diagnostic

/// Builds a stage whose operations are made from `(arguments...)`, or else by default.
template <class Stage, class... Ops>
struct operation_builder : stage<operation_builder<Stage, Ops...>> {
  template <class... Args>
    requires(sizeof...(Ops) == 1 && (std::constructible_from<Ops, Args...> && ...))
  constexpr Stage operator()(Args&&... args) const {
    return {{},
            hana::tuple<Ops...>(
                std::make_from_tuple<Ops...>(std::forward_as_tuple(std::forward<Args>(args)...)))};
  }

  template <class... Args>
    requires(!(sizeof...(Ops) == 1 && (std::constructible_from<Ops, Args...> && ...)))
  constexpr invalid_pipeline operator()(Args&&... /*args*/) const {
    if constexpr (sizeof...(Ops) == 1) {
      report_error<diagnostic::wrong_constructor_arguments<Ops..., Args...>>();
    } else {
      report_error<diagnostic::shared_constructor_arguments<Ops...>>();
    }
    return {};
  }

  template <field_expression Condition>
  [[nodiscard]] auto where(Condition condition) const {
    return to_stage().where(std::move(condition));
  }

  template <class = void>
  [[nodiscard]] constexpr auto to_stage() const {
    if constexpr ((std::default_initializable<Ops> && ...)) {
      return Stage{{}, hana::tuple<Ops...>(Ops{}...)};
    } else {
      return diagnostic::missing_constructor_arguments<Ops...>{};
    }
  }
};

}  // namespace sluice::detail
