#pragma once

#include <type_traits>
#include <utility>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operation/aggregate/aggregation.hpp>
#include <sluice/operation/prepared.hpp>
#include <sluice/schema/results.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/padded_vector.hpp>

namespace sluice::detail {

/// One worker's copy of one aggregator, with the null rules applied.
template <class Aggregation>
class running_aggregator {
  using op = typename Aggregation::type;
  static constexpr bool may_be_null = Aggregation::may_be_null();
  struct not_tracked {};

 public:
  using results = row_of<aggregated<Aggregation>>;

  struct context {
    [[no_unique_address]] typename op::context own;
    [[no_unique_address]] std::conditional_t<may_be_null, bool, not_tracked> has_rows{};
  };

  struct setup {
    typename Aggregation::declared const& declared;
    worker_context& worker;
  };
  explicit running_aggregator(setup arguments)
      : op_(Aggregation::make(arguments.declared), arguments.worker),
        test_(Aggregation::make_test()) {}

  context start() { return {op_->start()}; }

  template <class Row>
  [[gnu::always_inline]] void aggregate(context& c, Row const& values, input_position position) {
    bool passes = false;
    Aggregation::test_call::apply(values, [&](auto const&... arguments) __attribute__((
                                              always_inline)) { passes = test_(arguments...); });
    if (!passes) return;
    Aggregation::call::apply(values, [&](auto const&... arguments) __attribute__((always_inline)) {
      if constexpr (may_be_null) c.has_rows = true;
      if constexpr (takes_position<op>) {
        op_->aggregate(c.own, position, arguments...);
      } else {
        op_->aggregate(c.own, arguments...);
      }
    });
  }

  void merge(context& c, context& other) {
    if constexpr (may_be_null) c.has_rows |= other.has_rows;
    if constexpr (requires { op_->merge(c.own, std::move(other.own)); }) {
      op_->merge(c.own, std::move(other.own));
    } else {
      op_->merge(c.own, other.own);
    }
  }

  /// Calls `complete`, and keeps what it emits until the next call.
  void complete(context& c, arena& text) {
    emitted_.clear();
    if constexpr (may_be_null) {
      if (!c.has_rows) {
        emitted_.push_back({});
        return;
      }
    }
    op_->complete(c.own, [&](auto const&... values) {
      emitted_.push_back(
          project(aggregated<Aggregation>{},
                  make_emitted_row<op>(typename Aggregation::results{}, text, row<>{}, values...)));
    });
  }

  [[nodiscard]] padded_vector<results> const& completed() const { return emitted_; }

  void finish() { op_.finish(); }

 private:
  prepared<op> op_;
  [[no_unique_address]] typename Aggregation::test test_;
  padded_vector<results> emitted_;
};

}  // namespace sluice::detail
