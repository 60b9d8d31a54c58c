// expects: with_prefix
#include <sluice/sluice.hpp>

using namespace sluice;

namespace ambiguous_field_in_join {

void job() {
  auto const input = source("in", csv<"key", "day">);
#ifdef INVALID
  run(input | hash_join<"key">.semi(input).where("day"_f > "day"_f) | sink("out"));
#else
  run(input | hash_join<"key">.semi(input | with_prefix<"r_">).where("r_day"_f > "day"_f) |
      sink("out"));
#endif
}

}  // namespace ambiguous_field_in_join
