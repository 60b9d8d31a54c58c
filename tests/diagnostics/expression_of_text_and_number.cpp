// expects: the operator > cannot take operands of the types text, int in filter
// expects: Its fields: "key" (text)
#include <sluice/sluice.hpp>

using namespace sluice;

namespace expression_of_text_and_number {

void job() {
  auto const input = source("in", csv<"key">);
#ifdef INVALID
  run(input | filter("key"_f > 5) | sink("out"));
#else
  run(input | filter(cast<int>("key"_f) > 5) | sink("out"));
#endif
}

}  // namespace expression_of_text_and_number
