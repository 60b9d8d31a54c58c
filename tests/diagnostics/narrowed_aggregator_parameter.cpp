// expects: would be narrowed into its parameter
// expects: "ratio"
#include <sluice/sluice.hpp>

using namespace sluice;

namespace narrowed_aggregator_parameter {

struct Total {
  using arguments = fields<"data">;
  using results = schema<field<"total", std::int64_t>>;
  using context = std::int64_t;
  static context start() { return 0; }
  static void aggregate(context& total, std::int64_t data) { total += data; }
  static void complete(context total, auto emit) { emit(total); }
};

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | group_by<"key"> | every<on<Total, "ratio">> | sink("out"));
#else
  run(input | group_by<"key"> | every<Total> | sink("out"));
#endif
}

}  // namespace narrowed_aggregator_parameter
