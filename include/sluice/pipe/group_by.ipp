#pragma once

#include <sluice/pipe/group_by.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE std::string describe_grouping(std::span<std::string_view const> keys,
                                            std::span<std::string_view const> order,
                                            std::span<std::string const> operations) {
  std::string text = "group_by " + (keys.empty() ? "nothing" : join_names(keys));
  if (!order.empty()) text += " sorted by " + join_names(order);
  for (std::string const& description : operations) text += "; " + description;
  return text;
}

}  // namespace sluice::detail
