// expects: a buffer must be the only operation on its group
// expects: Doubled
#include <sluice/sluice.hpp>

using namespace sluice;

namespace buffer_with_aggregator {

struct Doubled {
  using arguments = fields<"data">;
  using results = schema<field<"twice", std::int64_t>>;
  static void operate(auto group, auto emit) {
    for (auto row : group) emit(row, 2 * row["data"_f]);
  }
};

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | group_by<"key"> | every<Doubled> | every<Count> | sink("out"));
#else
  run(input | group_by<"key"> | every<Doubled> | group_by<"key"> | every<Count> | sink("out"));
#endif
}

}  // namespace buffer_with_aggregator
