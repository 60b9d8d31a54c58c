// expects: MovingAverage<"price"> has no constructor that takes std::chrono::minutes
// expects: Rolling<Average<"x">, "time">
#include <sluice/sluice.hpp>

using namespace sluice;

namespace duration_as_row_count {

void job() {
  auto const input = source("in", csv<"key", field<"count", int>, field<"price", decimal<2>>>);
#ifdef INVALID
  run(input | group_by<"key", sort_by<"count">> |
      every<MovingAverage<"price">>(std::chrono::minutes(5)) | sink("out"));
#else
  run(input | group_by<"key", sort_by<"count">> | every<MovingAverage<"price">>(5) | sink("out"));
#endif
}

}  // namespace duration_as_row_count
