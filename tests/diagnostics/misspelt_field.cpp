// expects: sluice: no field "kye" in group_by. Did you mean "key"? Fields: key, data, ratio
#include <sluice/sluice.hpp>

using namespace sluice;

namespace misspelt_field {

void job() {
  auto const input =
      source("in") | split<"key", field<"data", std::int64_t>, field<"ratio", double>>(',');
#ifdef INVALID
  run(input | group_by<"kye"> | every<Count> | sink("out"));
#else
  run(input | group_by<"key"> | every<Count> | sink("out"));
#endif
}

}  // namespace misspelt_field
