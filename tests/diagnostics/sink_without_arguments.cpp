// expects: sink("out.csv")
#include <sluice/sluice.hpp>

using namespace sluice;

namespace sink_without_arguments {

void job() {
  auto const input = source("in", csv<"key", field<"count", int>, field<"price", decimal<2>>>);
#ifdef INVALID
  run(input | sink);
#else
  run(input | sink("out"));
#endif
}

}  // namespace sink_without_arguments
