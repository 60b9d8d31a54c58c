// expects: would be narrowed into its parameter
// expects: "ratio"
#include <sluice/sluice.hpp>

using namespace sluice;

namespace narrowed_parameter {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | filter<"key", "ratio">([](auto, std::int64_t ratio) { return ratio > 0; }) |
      sink("out"));
#else
  run(input | filter<"key", "ratio">([](auto, double ratio) { return ratio > 0; }) | sink("out"));
#endif
}

}  // namespace narrowed_parameter
