#pragma once

#include <sluice/execution/operator_node.hpp>
#include <sluice/pipe/derive.hpp>
#include <sluice/pipe/filter.hpp>
#include <sluice/pipe/reshape.hpp>
#include <sluice/pipe/split.hpp>
#include <sluice/plan/rules/conjuncts.hpp>

// What the executor may assume of a row stage whose input is `In`.
namespace sluice::detail {

template <class In, class Function>
inline constexpr operator_effects function_effects = operator_effects::user_code;
template <class In, class Tree, bool IsCondition>
inline constexpr operator_effects function_effects<In, expression_function<Tree, IsCondition>> =
    !has_builtin_types<only<In, expression_fields<Tree>>> ? operator_effects::user_code
    : expression_traits<Tree>::may_fail                   ? operator_effects::row_errors
                                                          : operator_effects::none;

template <class In, class Stage>
inline constexpr operator_effects stage_effects = operator_effects::user_code;
template <class In, class Arguments, class F>
inline constexpr operator_effects stage_effects<In, filter_stage<Arguments, F>> =
    function_effects<In, F>;
template <class In, literal Name, class Arguments, class F>
inline constexpr operator_effects stage_effects<In, derive_stage<Name, Arguments, F>> =
    function_effects<In, F>;
template <class In, class Names, bool Retains>
inline constexpr operator_effects stage_effects<In, select_stage<Names, Retains>> =
    operator_effects::none;
template <class In, literal Old, literal New>
inline constexpr operator_effects stage_effects<In, rename_stage<Old, New>> =
    operator_effects::none;
template <class In, literal Prefix>
inline constexpr operator_effects stage_effects<In, prefix_stage<Prefix>> = operator_effects::none;
template <class In, class Declared, literal Line, class Rules>
inline constexpr operator_effects stage_effects<In, split_stage<Declared, Line, Rules>> =
    operator_effects::row_errors;

template <class Stage>
inline constexpr double stage_selectivity = 1;
template <class Arguments, class F>
inline constexpr double stage_selectivity<filter_stage<Arguments, F>> = 0.5;

template <class In, class Stage>
void set_node_traits(operator_node& node) {
  node.effects = stage_effects<In, Stage>;
  node.selectivity = stage_selectivity<Stage>;
}

}  // namespace sluice::detail
