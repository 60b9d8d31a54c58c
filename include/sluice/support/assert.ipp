#pragma once

#include <cstdio>
#include <cstdlib>

#include <sluice/support/assert.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void fail_assertion(char const* condition, std::source_location location) {
  static_cast<void>(std::fprintf(stderr, "%s:%u: sluice: assertion failed: %s\n",
                                 location.file_name(), location.line(), condition));
  std::abort();
}

}  // namespace sluice::detail
