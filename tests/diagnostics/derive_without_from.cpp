// expects: derive<name, from<fields...>>(function)
// expects: total
#include <sluice/sluice.hpp>

using namespace sluice;

namespace derive_without_from {

void job() {
  auto const input = source("in", csv<field<"price", int>, field<"count", int>>);
  auto const times = [](int price, int count) { return price * count; };
#ifdef INVALID
  run(input | derive<"total", "price", "count">(times) | sink("out"));
#else
  run(input | derive<"total", from<"price", "count">>(times) | sink("out"));
#endif
}

}  // namespace derive_without_from
