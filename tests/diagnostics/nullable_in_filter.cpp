// expects: std::optional
// expects: drop_nulls
#include <sluice/sluice.hpp>

using namespace sluice;

namespace nullable_in_filter {

void job() {
  auto const input = source("in", csv<field<"a", int>, field<"b", std::optional<int>>>);
#ifdef INVALID
  run(input | filter<"a", "b">([](auto a, auto b) { return a > 5 || b > 5; }) | sink("out"));
#else
  run(input | filter<"a", "b">([](int a, std::optional<int> b) { return a > 5 || b > 5; }) |
      sink("out"));
#endif
}

}  // namespace nullable_in_filter
