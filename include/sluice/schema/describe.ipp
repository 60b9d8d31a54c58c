#pragma once

#include <sluice/schema/describe.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE std::string join_names(std::span<std::string_view const> names) {
  std::string list;
  for (std::string_view const name : names) {
    bool const is_internal = name.starts_with(' ');
    list.append(list.empty() ? "" : ", ")
        .append(is_internal ? "#" : "")
        .append(name.substr(is_internal ? 1 : 0));
  }
  return list;
}

}  // namespace sluice::detail
