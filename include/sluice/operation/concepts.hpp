#pragma once

#include <concepts>
#include <type_traits>
#include <utility>

#include <sluice/schema/schema.hpp>

// An operation is a plain struct. See docs/operations.md for the whole contract.
namespace sluice {

/// Names the fields that it reads. It also declares `results`, or else a member template
/// `typed<Ts...>`, which is the operation for arguments of those types.
template <class Op>
concept operation = std::copy_constructible<Op> && detail::is_field_list<typename Op::arguments>;

/// Folds a group into a context: `start()`, `aggregate(context&, arguments...)` and
/// `complete(context, emit)`.
template <class Op>
concept aggregator = detail::is_schema<typename Op::results> && requires(Op& op) {
  { op.start() } -> std::same_as<typename Op::context>;
};

/// An aggregator whose result does not depend on the order of rows.
template <class Op>
concept mergeable_aggregator =
    aggregator<Op> && (requires(Op& op, typename Op::context& context) {
      op.merge(context, std::move(context));
    } || requires(Op& op, typename Op::context& context) { op.merge(context, context); });

namespace detail {

// The switches that an operation may declare as `static constexpr bool`.

/// It gets the `std::optional` of nullable fields, and not the plain type: in `typed<Ts...>`, or in
/// parameters that are `auto`.
template <class Op>
concept takes_nulls = Op::takes_nulls;

/// An aggregator whose results are null for a group that gave it no row.
template <class Op>
concept null_when_empty = Op::null_when_empty;

/// An aggregator that holds no view of a text argument once `aggregate` returns.
template <class Op>
concept keeps_no_text = Op::keeps_no_text;

/// An aggregator whose context, if it is trivially copyable, points to nothing, and so can be
/// spilled or sent as its bytes.
template <class Op>
concept context_is_bytes = Op::context_is_bytes || std::is_arithmetic_v<typename Op::context>;

/// An aggregator without `merge` whose result does not depend on the order of a group's rows.
template <class Op>
concept ignores_order = Op::ignores_order;

/// An aggregator that keeps one group's state in itself, and can add that of another instance. That
/// one must last until `complete`.
template <class Op>
concept absorbing_aggregator =
    std::is_empty_v<typename Op::context> && Op::can_absorb && requires(Op& op) { op.absorb(op); };

/// An aggregator with an `input_position` between its context and its arguments.
template <class Op>
concept takes_position = Op::takes_position;

/// A buffer that outputs the group's keys and its results, and so calls `emit` without a row.
template <class Op>
concept keys_and_results_only = Op::keys_and_results_only;

/// A buffer that emits each row of its group once, in order, so that another may follow it.
template <class Op>
concept one_row_for_each = Op::one_row_for_each;

/// A buffer that makes no sense without a `sort_by`.
template <class Op>
concept needs_order = Op::needs_order;

}  // namespace detail
}  // namespace sluice
