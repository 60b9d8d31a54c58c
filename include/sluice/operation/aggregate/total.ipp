#pragma once

#include <string>
#include <string_view>

#include <sluice/operation/aggregate/total.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void fail_sum_overflow(std::string_view field, std::string_view capacity) {
  fail_with<overflow_error>({.field = std::string(field)}, "the sum of field {} does not fit in {}",
                            excerpt(field), capacity);
}

}  // namespace sluice::detail
