// expects: Sum<"key"> in every cannot take the fields "key" (text)
#include <sluice/sluice.hpp>

using namespace sluice;

namespace sum_of_text {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | group_by<> | every<Sum<"key">> | sink("out"));
#else
  run(input | group_by<> | every<Sum<"data">> | sink("out"));
#endif
}

}  // namespace sum_of_text
