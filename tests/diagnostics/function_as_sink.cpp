// expects: and not the lambda
// expects: for_each_row(pipe, function)
#include <sluice/sluice.hpp>

using namespace sluice;

namespace function_as_sink {

void job() {
  auto const input = source("in", csv<"key", field<"count", int>, field<"price", decimal<2>>>);
#ifdef INVALID
  run(input | sink([](auto const& /*row*/) {}));
#else
  for_each_row(input, [](auto const& /*row*/) {});
#endif
}

}  // namespace function_as_sink
