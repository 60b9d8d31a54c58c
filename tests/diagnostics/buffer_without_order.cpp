// expects: Lag<"data"> depends on the order of rows
#include <sluice/sluice.hpp>

using namespace sluice;

namespace buffer_without_order {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | group_by<"key"> | every<Lag<"data">> | sink("out"));
#else
  run(input | group_by<"key", sort_by<"ratio">> | every<Lag<"data">> | sink("out"));
#endif
}

}  // namespace buffer_without_order
