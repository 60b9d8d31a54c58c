#pragma once

#include <algorithm>
#include <bit>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <limits>
#include <type_traits>

#include <sluice/expression/logic.hpp>
#include <sluice/operator/join/interval_index.hpp>

// Finds the comparisons in a join's condition that bound a value of the build side by one of the
// probe side, as `between` does.
namespace sluice::detail {

template <class T>
concept has_coordinate =
    plain_number_type<T> || is_decimal<T> || instant<T> || fixed_duration<T> || is_text<T>;

/// A number that does not fall as `value` rises, but for rounding errors.
template <has_coordinate T>
double get_coordinate(T const& value) {
  if constexpr (is_text<T>) {
    return static_cast<double>(std::byteswap(
        load(value.data()) & load(get_prefix_mask(std::min<std::size_t>(value.size(), 8)))));
  } else if constexpr (instant<T>) {
    return get_coordinate(value.time_since_epoch());
  } else if constexpr (fixed_duration<T>) {
    return std::chrono::duration<double>(value).count();
  } else {
    auto const number = static_cast<double>(value);
    return std::isnan(number) ? std::numeric_limits<double>::infinity() : number;
  }
}

/// The coordinate of a value, moved past its rounding errors in the direction `Sign`. A value that
/// cannot be computed is beyond all others that way, and null is beyond them the other way.
template <int Sign, class Tree>
double get_bound(expression_function<Tree, false>& function, auto const& values) {
  constexpr double beyond = Sign * std::numeric_limits<double>::infinity();
  try {
    auto const value = function(values);
    if (detail::is_null(value)) return -beyond;
    constexpr double margin =
        std::is_same_v<plain_t<std::remove_const_t<decltype(value)>>, float> ? 0x1p-22 : 0x1p-48;
    double const coordinate = get_coordinate(plain(value));
    return coordinate * (coordinate * Sign > 0 ? 1 + margin : 1 - margin);
  } catch (error const&) {
    return beyond;
  }
}

struct no_bound {};

template <class BuildTree, class ProbeTree>
struct range_bound {
  expression_function<BuildTree, false> build;
  expression_function<ProbeTree, false> probe;
};

template <class Tree, class Schema>
concept computed_from =
    field_expression<Tree> &&
    only<Schema, expression_fields<Tree>>::size == expression_fields<Tree>::size &&
    has_coordinate<plain_t<expression_type<Tree, Schema>>>;

/// Gives the first conjunct that needs a build value to be at most a probe value if `IsMin`, or
/// else at least one.
template <bool IsMin, class Probe, class Build>
no_bound find_bound(auto const& /*other*/) {
  return {};
}

template <bool IsMin, class Probe, class Build, relation Relation, class A, class B>
auto find_bound([[maybe_unused]] expression<comparison<Relation>, A, B> const& tree) {
  using enum relation;
  constexpr bool is_at_most = Relation == equal || Relation == less || Relation == less_equal;
  constexpr bool is_at_least =
      Relation == equal || Relation == greater || Relation == greater_equal;
  if constexpr (computed_from<A, Build> && computed_from<B, Probe> &&
                (IsMin ? is_at_most : is_at_least)) {
    return range_bound<A, B>{{get_at<0>(tree.operands)}, {get_at<1>(tree.operands)}};
  } else if constexpr (computed_from<B, Build> && computed_from<A, Probe> &&
                       (IsMin ? is_at_least : is_at_most)) {
    return range_bound<B, A>{{get_at<1>(tree.operands)}, {get_at<0>(tree.operands)}};
  } else {
    return no_bound{};
  }
}

template <bool IsMin, class Probe, class Build, class A, class B>
auto find_bound(expression<conjunction, A, B> const& tree) {
  auto first = find_bound<IsMin, Probe, Build>(get_at<0>(tree.operands));
  if constexpr (std::is_same_v<decltype(first), no_bound>) {
    return find_bound<IsMin, Probe, Build>(get_at<1>(tree.operands));
  } else {
    return first;
  }
}

}  // namespace sluice::detail
