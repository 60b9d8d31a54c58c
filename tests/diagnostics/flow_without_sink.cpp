// expects: run needs a flow from a source to a sink
#include <sluice/sluice.hpp>

using namespace sluice;

namespace flow_without_sink {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input);
#else
  run(input | sink("out"));
#endif
}

}  // namespace flow_without_sink
