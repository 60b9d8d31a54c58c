// expects: every needs a group_by
// expects: group_by<>
#include <sluice/sluice.hpp>

using namespace sluice;

namespace every_without_group_by {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | every<Count> | sink("out"));
#else
  run(input | group_by<> | every<Count> | sink("out"));
#endif
}

}  // namespace every_without_group_by
