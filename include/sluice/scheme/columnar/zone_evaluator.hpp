#pragma once

#include <cmath>
#include <concepts>
#include <cstddef>
#include <limits>
#include <span>
#include <type_traits>
#include <utility>

#include <sluice/expression/comparison.hpp>
#include <sluice/expression/logic.hpp>
#include <sluice/expression/membership.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/columnar/columnar_file.hpp>
#include <sluice/scheme/columnar/values.hpp>

namespace sluice::detail {

/// What a condition may give for some row. If it can give neither, it is always null.
struct possible_results {
  friend possible_results operator!(possible_results a) { return {a.can_be_false, a.can_be_true}; }
  friend possible_results operator|(possible_results a, possible_results b) {
    return {a.can_be_true || b.can_be_true, a.can_be_false && b.can_be_false};
  }
  friend possible_results operator&(possible_results a, possible_results b) {
    return !((!a) | (!b));
  }

  bool can_be_true = true;
  bool can_be_false = true;
};

/// How the values of a zone may compare with a constant.
struct possible_orders {
  [[nodiscard]] possible_orders reverse() const { return {greater, equal, less}; }

  [[nodiscard]] possible_results test(relation tested) const {
    switch (tested) {
      case relation::equal: return {equal, less || greater};
      case relation::not_equal: return !test(relation::equal);
      case relation::less: return {less, equal || greater};
      case relation::greater_equal: return !test(relation::less);
      case relation::greater: return reverse().test(relation::less);
      default: return !test(relation::greater);
    }
  }

  bool less = true;
  bool equal = true;
  bool greater = true;
};

/// Gives the `possible_results` of a condition from statistics. It knows comparisons of a field
/// with constants, `is_null` of a field, and the logical operators. Anything else may give either.
template <class Live>
struct zone_evaluator {
  possible_results operator()(auto const& /*tree*/) const { return {}; }

  template <literal Name>
  possible_results operator()(field_tag<Name> flag) const {
    return compare(flag, constant_operand<bool>{true}).test(relation::equal);
  }

  template <bool IsDisjunction, class A, class B>
  possible_results operator()(expression<connective<IsDisjunction>, A, B> const& tree) const {
    possible_results const a = (*this)(get_at<0>(tree.operands));
    possible_results const b = (*this)(get_at<1>(tree.operands));
    return IsDisjunction ? a | b : a & b;
  }

  template <class A>
  possible_results operator()(expression<logical_not, A> const& tree) const {
    return !(*this)(get_at<0>(tree.operands));
  }

  template <literal Name>
  possible_results operator()(expression<null_test, field_tag<Name>> const& /*tree*/) const {
    column_zone const& zone = *zones[field_index<Live, Name>];
    return {zone.may_have_nulls, zone.may_have_values || has_row_errors<Name>()};
  }

  template <relation Relation, class A, class B>
  possible_results operator()(expression<comparison<Relation>, A, B> const& tree) const {
    auto const& a = get_at<0>(tree.operands);
    auto const& b = get_at<1>(tree.operands);
    return (field_expression<A> ? compare(a, b) : compare(b, a).reverse()).test(Relation);
  }

  template <class Value, class... Items>
  possible_results operator()(expression<list_membership, Value, Items...> const& tree) const {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
      return (
          compare(get_at<0>(tree.operands), get_at<I + 1>(tree.operands)).test(relation::equal) |
          ...);
    }(std::index_sequence_for<Items...>{});
  }

  /// One for each of `Live`. Only those of tested fields are set.
  std::span<column_zone const* const> zones;

 private:
  /// A null in a field that is not optional is a row error, which must not be skipped.
  template <literal Name>
  [[nodiscard]] bool has_row_errors() const {
    return !is_nullable<type_of<Live, Name>> && zones[field_index<Live, Name>]->may_have_nulls;
  }

  static possible_orders compare(auto const& /*a*/, auto const& /*b*/) { return {}; }

  template <literal Name, class Constant, class T = plain_t<type_of<Live, Name>>>
    requires(!field_expression<Constant> && comparable_values<T, expression_type<Constant, Live>>)
  [[nodiscard]] possible_orders compare(field_tag<Name> /*field*/, Constant const& operand) const {
    column_zone const& zone = *zones[field_index<Live, Name>];
    if (has_row_errors<Name>()) return {};
    if (!zone.may_have_values) return {false, false, false};
    if (!zone.has_bounds) return {};
    auto const constant = operand.get();
    T const min = load_value<T>(zone.min.data(), 0);
    T const max = load_value<T>(zone.max.data(), 0);
    if (is_less(max, min)) return {};
    possible_orders orders{is_less(min, constant),
                           !is_less(constant, min) && !is_less(max, constant),
                           is_less(constant, max)};
    if constexpr (std::floating_point<T>) {
      if (std::isnan(max)) return {};
      // Bounds leave out NaN, which is above every number.
      (is_equal(std::numeric_limits<T>::quiet_NaN(), constant) ? orders.equal : orders.greater) =
          true;
    }
    return orders;
  }
};

}  // namespace sluice::detail
