#pragma once

#include <sluice/scheme/text/split_layout.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE bool split_layout::check_surplus(std::string_view last_field, std::string_view line,
                                               row_error& error_slot) const {
  if (validate_last(last_reader[0], last_field)) return true;
  error_slot.set_reason(
      format_message("expected {} fields, but found more in {}. For quoted fields, read the file "
                     "with delimited<...>",
                     column_count, excerpt(line)));
  return false;
}

}  // namespace sluice::detail
