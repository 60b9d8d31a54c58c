// expects: two fields have the name "key"
#include <sluice/sluice.hpp>

using namespace sluice;

namespace repeated_field {

void job() {
  auto const input = source("in");
#ifdef INVALID
  run(input | split<"key", "key">(',') | sink("out"));
#else
  run(input | split<"key", "value">(',') | sink("out"));
#endif
}

}  // namespace repeated_field
