#pragma once

#include <sluice/execution/row_error_handlers.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice {

SLUICE_INLINE std::string trapped_record::get_location() const {
  return line == 0 ? origin : detail::format_message("{}, line {}", origin, line);
}

}  // namespace sluice
