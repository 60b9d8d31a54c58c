#pragma once

#include <memory>
#include <utility>
#include <vector>

#include <sluice/execution/worker_context.hpp>
#include <sluice/operation/aggregate/aggregation.hpp>
#include <sluice/operation/concepts.hpp>

namespace sluice::detail {

/// Makes a mergeable aggregator of `Op`, for a grouping without keys. Each worker aggregates its
/// rows in its own `Op`, and the worker that completes the group absorbs them all.
template <absorbing_aggregator Op>
class single_group {
 public:
  using results = typename Op::results;
  using context = std::vector<std::shared_ptr<Op>>;

  explicit single_group(Op op) : op_(std::make_shared<Op>(std::move(op))) {}

  void prepare(worker_context& worker) {
    op_->prepare(worker);
    op_->start();
  }

  context start() { return {op_}; }

  [[gnu::always_inline]] void aggregate(context& /*parts*/, auto const&... values) {
    typename Op::context none;
    op_->aggregate(none, values...);
  }

  static void merge(context& parts, context const& others) {
    parts.insert(parts.end(), others.begin(), others.end());
  }

  void complete(context const& parts, auto emit) {
    for (auto const& part : parts) {
      if (part != op_) op_->absorb(*part);
    }
    op_->complete({}, emit);
  }

 private:
  std::shared_ptr<Op> op_;
};

/// `Aggregation` as it runs in a grouping without keys.
template <class Aggregation>
struct keyless_aggregation : Aggregation {};

template <class Aggregation>
  requires absorbing_aggregator<typename Aggregation::type>
struct keyless_aggregation<Aggregation> : Aggregation {
  using type = single_group<typename Aggregation::type>;
  static type make(typename Aggregation::declared const& op) { return type(Aggregation::make(op)); }
};

}  // namespace sluice::detail
