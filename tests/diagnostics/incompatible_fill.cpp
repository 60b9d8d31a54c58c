// expects: the value of fill_null is text, which does not suit "price" (std::optional<decimal<2>>)
#include <sluice/sluice.hpp>

using namespace sluice;

namespace incompatible_fill {

void job() {
  auto const input = source("in", csv<"key", field<"price", std::optional<decimal<2>>>>);
#ifdef INVALID
  run(input | fill_null<"price">("n/a") | sink("out"));
#else
  run(input | fill_null<"price">(0.5) | sink("out"));
#endif
}

}  // namespace incompatible_fill
