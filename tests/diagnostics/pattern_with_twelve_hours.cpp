// expects: Write HH without a
// expects: yyyy-MM-dd hh:mm
#include <sluice/sluice.hpp>

using namespace sluice;

namespace pattern_with_twelve_hours {

#ifdef INVALID
using time_type = timestamp<"yyyy-MM-dd hh:mm">;
#else
using time_type = timestamp<"yyyy-MM-dd hh:mm a">;
#endif

void job() { run(source("in") | split<field<"time", time_type>>(',') | sink("out")); }

}  // namespace pattern_with_twelve_hours
