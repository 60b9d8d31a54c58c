#pragma once

#include <sluice/operator/filter.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void set_assertion_error(std::string_view label, erased_row arguments,
                                       row_error& error_slot) {
  error_slot.set_assertion_reason(format_message("the assertion {} fails for {}", excerpt(label),
                                                 describe_fields(arguments, true)),
                                  arguments.size() == 1 ? arguments[0].name : "");
}

}  // namespace sluice::detail
