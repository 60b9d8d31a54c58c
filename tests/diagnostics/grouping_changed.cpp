// expects: must keep the keys and the sort fields
#include <sluice/sluice.hpp>

using namespace sluice;

namespace grouping_changed {

void job() {
  auto const input = source("in", csv<"key", "day">);
#ifdef INVALID
  run(input | group_by<"key", sort_by<"day">> | every<Lag<"day">> | derive<"key">("day"_f) |
      every<Rank> | sink("out"));
#else
  run(input | group_by<"key", sort_by<"day">> | every<Lag<"day">> | derive<"x">("day"_f) |
      every<Rank> | sink("out"));
#endif
}

}  // namespace grouping_changed
