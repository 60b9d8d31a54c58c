// expects: this stage needs its arguments in parentheses
#include <sluice/sluice.hpp>

using namespace sluice;

namespace stage_without_arguments {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | filter<"key"> | sink("out"));
#else
  run(input | filter<"key">([](auto key) { return key.empty(); }) | sink("out"));
#endif
}

}  // namespace stage_without_arguments
