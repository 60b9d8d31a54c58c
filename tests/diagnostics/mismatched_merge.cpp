// expects: merge needs the same field names and types
#include <sluice/sluice.hpp>

using namespace sluice;

namespace mismatched_merge {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(merge(input, input | discard<"ratio">) | sink("out"));
#else
  run(merge(input, input) | sink("out"));
#endif
}

}  // namespace mismatched_merge
