#pragma once

#include <sluice/pipe/sequential.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice {

SLUICE_INLINE detail::sample_stage sample(double fraction, std::uint64_t seed) {
  bool const is_fraction = fraction >= 0 && fraction <= 1;
  if (!is_fraction) detail::fail("sample: fraction must be in [0, 1], but is {}", fraction);
  return {{}, fraction, seed};
}

}  // namespace sluice
