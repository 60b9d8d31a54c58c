// expects: one parameter for each
// expects: "data"
#include <sluice/sluice.hpp>

using namespace sluice;

namespace missing_parameter {

void job() {
  auto const cut = split<"key", field<"data", std::int64_t>>(',');
#ifdef INVALID
  run(source("in") | cut | filter<"key", "data">([](auto key) { return key == "a"; }) |
      sink("out"));
#else
  run(source("in") | cut | filter<"key">([](auto key) { return key == "a"; }) | sink("out"));
#endif
}

}  // namespace missing_parameter
