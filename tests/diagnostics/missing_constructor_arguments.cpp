// expects: FirstRows needs constructor arguments
#include <sluice/sluice.hpp>

using namespace sluice;

namespace missing_constructor_arguments {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | group_by<"key"> | every<FirstRows> | sink("out"));
#else
  run(input | group_by<"key"> | every<FirstRows>(3) | sink("out"));
#endif
}

}  // namespace missing_constructor_arguments
