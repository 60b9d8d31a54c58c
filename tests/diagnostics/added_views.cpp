// expects: std::string(text) + suffix
#include <sluice/sluice.hpp>

using namespace sluice;

namespace added_views {

void job() {
  auto const input = source("in", csv<"key", field<"count", int>, field<"price", decimal<2>>>);
#ifdef INVALID
  run(input | derive<"key">([](std::string_view key) { return key + "/"; }) | sink("out"));
#else
  run(input | derive<"key">([](std::string_view key) { return std::string(key) + "/"; }) |
      sink("out"));
#endif
}

}  // namespace added_views
