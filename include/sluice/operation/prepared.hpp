#pragma once

#include <utility>

#include <sluice/execution/worker_context.hpp>

namespace sluice::detail {

/// A worker's own copy of an operation, between its optional `prepare()` and `cleanup()`.
template <class Op>
class prepared {
 public:
  prepared(Op op, worker_context& worker) : op_(std::move(op)) {
    if constexpr (requires { op_.prepare(worker); }) {
      op_.prepare(worker);
    } else if constexpr (requires { op_.prepare(); }) {
      op_.prepare();
    }
  }
  prepared(prepared const&) = delete;
  prepared& operator=(prepared const&) = delete;

  /// Cleans up after a failure too. The failure is then the error to report, and not this one.
  ~prepared() {
    try {
      finish();
    } catch (...) {  // NOLINT(bugprone-empty-catch)
    }
  }

  void finish() {
    if constexpr (requires { op_.cleanup(); }) {
      if (!std::exchange(finished_, true)) op_.cleanup();
    }
  }

  Op& operator*() { return op_; }
  Op* operator->() { return &op_; }

 private:
  Op op_;
  bool finished_ = false;
};

}  // namespace sluice::detail
