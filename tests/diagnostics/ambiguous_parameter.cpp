// in generated code
// expects: Give the parameter the field's type
#include <sluice/sluice.hpp>

using namespace sluice;

namespace ambiguous_parameter {

struct amount {
  amount(std::int64_t whole) : is_zero(whole == 0) {}
  amount(double real) : is_zero(real == 0) {}

  bool is_zero;
};

void job() {
  auto const input = source("in", csv<field<"n", int>>);
#ifdef INVALID
  run(input | filter<"n">([](amount given) { return given.is_zero; }) | sink("out"));
#else
  run(input | filter<"n">([](int given) { return given == 0; }) | sink("out"));
#endif
}

}  // namespace ambiguous_parameter
