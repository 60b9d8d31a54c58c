// expects: each pipe of a branch must end in a sink
#include <sluice/sluice.hpp>

using namespace sluice;

namespace branch_without_sink {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | branch(sink("out"), retain<"key">));
#else
  run(input | branch(sink("out"), retain<"key"> | sink("keys")));
#endif
}

}  // namespace branch_without_sink
