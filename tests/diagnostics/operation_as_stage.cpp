// expects: only stages can be joined with |
// expects: Count
#include <sluice/sluice.hpp>

using namespace sluice;

namespace operation_as_stage {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | group_by<"key"> | Count{} | sink("out"));
#else
  run(input | group_by<"key"> | every<Count> | sink("out"));
#endif
}

}  // namespace operation_as_stage
