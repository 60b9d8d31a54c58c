// expects: enabled_if(condition, stage)
#include <sluice/sluice.hpp>

using namespace sluice;

namespace reassigned_pipe {

void job() {
  auto const input = source("in", csv<"key", field<"count", int>, field<"price", decimal<2>>>);
#ifdef INVALID
  auto pipe = input;
  pipe = pipe | filter("count"_f > 0);
  run(pipe | sink("out"));
#else
  run(input | enabled_if(true, filter("count"_f > 0)) | sink("out"));
#endif
}

}  // namespace reassigned_pipe
