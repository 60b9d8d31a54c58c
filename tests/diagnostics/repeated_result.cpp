// expects: two fields in every have the name "sum"
#include <sluice/sluice.hpp>

using namespace sluice;

namespace repeated_result {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | group_by<"key"> | every<Sum<"data">, Sum<"ratio">> | sink("out"));
#else
  run(input | group_by<"key"> | every<Sum<"data">, as<Sum<"ratio">, "ratios">> | sink("out"));
#endif
}

}  // namespace repeated_result
