// expects: takes just its right side
#include <sluice/sluice.hpp>

using namespace sluice;

namespace both_sides_in_hash_join {

void job() {
  auto const input = source("in", csv<"key", field<"price", std::optional<decimal<2>>>>);
#ifdef INVALID
  run(hash_join<"key">(input, source("keys", csv<"key">)) | sink("out"));
#else
  run(input | hash_join<"key">(source("keys", csv<"key">)) | sink("out"));
#endif
}

}  // namespace both_sides_in_hash_join
