// expects: For an expression, derive a field first
#include <sluice/sluice.hpp>

using namespace sluice;

namespace expression_in_aggregator {

void job() {
  auto const input = source("in", csv<"key", field<"count", int>, field<"price", decimal<2>>>);
#ifdef INVALID
  run(input | group_by<> | every<Sum<"count"_f * 2>> | sink("out"));
#else
  run(input | derive<"count">("count"_f * 2) | group_by<> | every<Sum<"count">> | sink("out"));
#endif
}

}  // namespace expression_in_aggregator
