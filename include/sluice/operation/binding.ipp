#pragma once

#include <span>
#include <string>
#include <string_view>

#include <sluice/operation/binding.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE std::string describe_call(std::string_view name,
                                        std::span<std::string_view const> arguments,
                                        std::string_view condition) {
  return format_message("{}({}){}{}", name, join_names(arguments),
                        condition.empty() ? "" : " where ", condition);
}

}  // namespace sluice::detail
