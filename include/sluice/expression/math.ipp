#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <system_error>

#include <sluice/expression/math.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void fail_float_function(std::string_view name,
                                       std::initializer_list<double> arguments, std::errc code) {
  std::string list;
  for (double const argument : arguments)
    list += format_message("{}{}", list.empty() ? "" : ", ", argument);
  fail_with<overflow_error>(
      {.code = std::make_error_code(code)}, "{}({}) {}", name, list,
      code == std::errc::argument_out_of_domain ? "is undefined" : "overflows");
}

}  // namespace sluice::detail
