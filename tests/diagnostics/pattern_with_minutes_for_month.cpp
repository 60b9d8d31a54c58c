// expects: MM is the month and mm the minute
// expects: yyyy-mm-dd
#include <sluice/sluice.hpp>

using namespace sluice;

namespace pattern_with_minutes_for_month {

#ifdef INVALID
using time_type = timestamp<"yyyy-mm-dd">;
#else
using time_type = timestamp<"yyyy-MM-dd">;
#endif

void job() { run(source("in") | split<field<"time", time_type>>(',') | sink("out")); }

}  // namespace pattern_with_minutes_for_month
