// expects: An offset needs minutes
// expects: yyyy-MM-dd HHX
#include <sluice/sluice.hpp>

using namespace sluice;

namespace pattern_with_offset_without_minutes {

#ifdef INVALID
using time_type = timestamp<"yyyy-MM-dd HHX">;
#else
using time_type = timestamp<"yyyy-MM-dd HH:mmX">;
#endif

void job() { run(source("in") | split<field<"time", time_type>>(',') | sink("out")); }

}  // namespace pattern_with_offset_without_minutes
