// expects: Write a constant as 0.07_dec
#include <sluice/sluice.hpp>

using namespace sluice;

namespace expression_of_decimal_and_double {

void job() {
  auto const input = source("in", csv<field<"price", decimal<2>>>);
#ifdef INVALID
  run(input | derive<"gross">("price"_f * 1.19) | sink("out"));
#else
  run(input | derive<"gross">("price"_f * 1.19_dec) | sink("out"));
#endif
}

}  // namespace expression_of_decimal_and_double
