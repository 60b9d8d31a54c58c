#pragma once

#include <sluice/sluice.hpp>

namespace testing {

/// Emits 1 to `count`, whatever the rows are.
struct UpTo {
  using arguments = sluice::fields<>;
  using results = sluice::schema<sluice::field<"n", int>>;
  struct context {};
  int count;

  static context start() { return {}; }
  static void aggregate(context& /*none*/) {}
  void complete(context /*none*/, auto emit) const {
    for (int n = 1; n <= count; ++n) emit(n);
  }
};

}  // namespace testing
