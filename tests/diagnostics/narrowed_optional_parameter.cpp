// expects: would be narrowed into its parameter
// expects: "data"
#include <sluice/sluice.hpp>

using namespace sluice;

namespace narrowed_optional_parameter {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | derive<"data">([](std::optional<int> data) { return data; }) | sink("out"));
#else
  run(input | derive<"data">([](std::optional<std::int64_t> data) { return data; }) | sink("out"));
#endif
}

}  // namespace narrowed_optional_parameter
