// expects: add_months
#include <sluice/sluice.hpp>

using namespace sluice;

namespace date_plus_months {

void job() {
  auto const input = source("in", csv<field<"day", date>>);
#ifdef INVALID
  run(input | derive<"day">([](date day) { return day + std::chrono::months(3); }) | sink("out"));
#else
  run(input | derive<"day">([](date day) { return add_months(day, 3); }) | sink("out"));
#endif
}

}  // namespace date_plus_months
