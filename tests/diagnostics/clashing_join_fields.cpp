// expects: two fields in co_group have the name "data"
#include <sluice/sluice.hpp>

using namespace sluice;

namespace clashing_join_fields {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(co_group<"key">(input, input) | sink("out"));
#else
  run(co_group<"key">(input, input | retain<"key">) | sink("out"));
#endif
}

}  // namespace clashing_join_fields
