// expects: round_to takes floats or decimals, and not "key" (text)
#include <sluice/sluice.hpp>

using namespace sluice;

namespace rounded_text {

void job() {
  auto const input = source("in", csv<"key", field<"price", std::optional<decimal<2>>>>);
#ifdef INVALID
  run(input | round_to<1, "key"> | sink("out"));
#else
  run(input | round_to<1, "price"> | sink("out"));
#endif
}

}  // namespace rounded_text
