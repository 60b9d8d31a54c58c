// expects: Write abs(x), without std::
#include <sluice/sluice.hpp>

using namespace sluice;

namespace absolute_decimal {

void job() {
  auto const input = source("in", csv<"key", field<"count", int>, field<"price", decimal<2>>>);
#ifdef INVALID
  run(input | derive<"price">([](decimal<2> price) { return std::abs(price); }) | sink("out"));
#else
  run(input | derive<"price">([](decimal<2> price) { return abs(price); }) | sink("out"));
#endif
}

}  // namespace absolute_decimal
