// expects: Write a constant as 0.07_dec
#include <sluice/sluice.hpp>

using namespace sluice;

namespace decimal_times_double {

void job() {
  auto const input = source("in", csv<"key", field<"price", std::optional<decimal<2>>>>);
#ifdef INVALID
  run(input | derive<"price">([](decimal<2> net) { return net * 1.19; }) | sink("out"));
#else
  run(input | derive<"price">([](decimal<2> net) { return net * 1.19_dec; }) | sink("out"));
#endif
}

}  // namespace decimal_times_double
