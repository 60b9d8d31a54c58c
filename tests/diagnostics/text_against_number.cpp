// expects: text on one side and a number on the other
#include <sluice/sluice.hpp>

using namespace sluice;

namespace text_against_number {

void job() {
  auto const input = source("in", csv<"key", field<"count", int>, field<"price", decimal<2>>>);
#ifdef INVALID
  run(input | filter<"key">([](std::string_view key) { return key > 5; }) | sink("out"));
#else
  run(input | filter<"count">([](auto count) { return count > 5; }) | sink("out"));
#endif
}

}  // namespace text_against_number
