// expects: the function in filter must return bool, and not std::int64_t
#include <sluice/sluice.hpp>

using namespace sluice;

namespace filter_without_bool {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | filter<"data">([](auto data) { return data % 2; }) | sink("out"));
#else
  run(input | filter<"data">([](auto data) { return data % 2 == 1; }) | sink("out"));
#endif
}

}  // namespace filter_without_bool
