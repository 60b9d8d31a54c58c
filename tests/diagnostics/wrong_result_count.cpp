// expects: emit in Doubled takes one value for each of the operation's results, "twice"
// expects: "twice" (std::int64_t), but is given int, std::int64_t
// in a body
#include <sluice/sluice.hpp>

using namespace sluice;

namespace wrong_result_count {

struct Doubled {
  using arguments = fields<"data">;
  using results = schema<field<"twice", std::int64_t>>;
  static void operate(auto group, auto emit) {
#ifdef INVALID
    for (auto row : group) emit(row, 2, row["data"_f]);
#else
    for (auto row : group) emit(row, 2 * row["data"_f]);
#endif
  }
};

void job() {
  run(source("in") | split<"key", field<"data", std::int64_t>>(',') | group_by<"key"> |
      every<Doubled> | sink("out"));
}

}  // namespace wrong_result_count
