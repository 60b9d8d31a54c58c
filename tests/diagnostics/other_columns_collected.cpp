// expects: discard<other_columns>
#include <sluice/sluice.hpp>

using namespace sluice;

namespace other_columns_collected {

void job() {
  auto const input = source("in", csv<"key", other_columns>);
#ifdef INVALID
  collect(input);
#else
  collect(input | discard<other_columns>);
#endif
}

}  // namespace other_columns_collected
