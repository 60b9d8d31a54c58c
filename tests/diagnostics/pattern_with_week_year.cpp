// expects: Write yyyy for the year
// expects: YYYY-MM-dd
#include <sluice/sluice.hpp>

using namespace sluice;

namespace pattern_with_week_year {

#ifdef INVALID
using time_type = timestamp<"YYYY-MM-dd">;
#else
using time_type = timestamp<"yyyy-MM-dd">;
#endif

void job() { run(source("in") | split<field<"time", time_type>>(',') | sink("out")); }

}  // namespace pattern_with_week_year
