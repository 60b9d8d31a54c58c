// expects: 0.07_dec
#include <sluice/sluice.hpp>

using namespace sluice;

namespace decimal_against_double {

void job() {
  auto const input = source("in", csv<field<"discount", decimal<2>>>);
#ifdef INVALID
  run(input | filter<"discount">([](decimal<2> discount) { return discount <= 0.06 + 0.01; }) |
      sink("out"));
#else
  run(input | filter<"discount">([](decimal<2> discount) { return discount <= 0.07_dec; }) |
      sink("out"));
#endif
}

}  // namespace decimal_against_double
