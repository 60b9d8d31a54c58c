// expects: has_value
#include <sluice/sluice.hpp>

using namespace sluice;

namespace error_in_generic_function {

void job() {
  auto const input = source("in", csv<"key", field<"price", std::optional<decimal<2>>>>);
#ifdef INVALID
  run(input | filter<"price">([](auto price) { return price.has_value(); }) | sink("out"));
#else
  run(input | filter<"price">([](std::optional<decimal<2>> price) { return price.has_value(); }) |
      sink("out"));
#endif
}

}  // namespace error_in_generic_function
