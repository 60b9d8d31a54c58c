// expects: Count is an aggregator, which goes inside every<...>
#include <sluice/sluice.hpp>

using namespace sluice;

namespace aggregator_in_each {

void job() {
#ifdef INVALID
  run(source("in") | each<Count> | sink("out"));
#else
  run(source("in") | group_by<> | every<Count> | sink("out"));
#endif
}

}  // namespace aggregator_in_each
