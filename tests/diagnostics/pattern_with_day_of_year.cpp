// expects: Write dd beside a month
// expects: yyyy-MM-DD
#include <sluice/sluice.hpp>

using namespace sluice;

namespace pattern_with_day_of_year {

#ifdef INVALID
using time_type = timestamp<"yyyy-MM-DD">;
#else
using time_type = timestamp<"yyyy-MM-dd">;
#endif

void job() { run(source("in") | split<field<"time", time_type>>(',') | sink("out")); }

}  // namespace pattern_with_day_of_year
