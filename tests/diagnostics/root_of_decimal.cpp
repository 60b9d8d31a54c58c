// expects: sqrt computes in doubles, and cannot take decimal<2> in derive
// expects: cast<double>
#include <sluice/sluice.hpp>

using namespace sluice;

namespace root_of_decimal {

void job() {
  auto const input = source("in", csv<field<"area", decimal<2>>>);
#ifdef INVALID
  [[maybe_unused]] auto const sides = input | derive<"side">(sqrt("area"_f));
#else
  [[maybe_unused]] auto const sides = input | derive<"side">(sqrt(cast<double>("area"_f)));
#endif
}

}  // namespace root_of_decimal
