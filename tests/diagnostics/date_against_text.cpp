// expects: write a constant as date(2024y / 1 / 31)
#include <sluice/sluice.hpp>

using namespace sluice;
using namespace std::chrono_literals;

namespace date_against_text {

void job() {
  auto const input = source("in", csv<field<"day", date>, field<"at", timestamp<"yyyy-MM-dd HH">>>);
#ifdef INVALID
  run(input | filter<"day">([](date day) { return day >= "2024-01-31"; }) | sink("out"));
#else
  run(input | filter<"day">([](date day) { return day >= date(2024y / 1 / 31); }) | sink("out"));
  run(input | filter<"at">([](auto at) { return at >= date(2024y / 1 / 31); }) | sink("out"));
#endif
}

}  // namespace date_against_text
