#pragma once

#include <algorithm>

#include <sluice/scheme/column_matching.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE std::vector<std::uint32_t> find_columns(std::string_view name,
                                                      std::vector<std::string> const& names) {
  std::vector<std::uint32_t> exact;
  std::vector<std::uint32_t> inexact;
  for (std::uint32_t i = 0; i < names.size(); ++i) {
    if (names[i] == name) exact.push_back(i);
    if (equal_ignoring_case(names[i], name) ||
        (names[i].starts_with('\'') && looks_like_formula(name) && names[i].substr(1) == name))
      inexact.push_back(i);
  }
  return exact.empty() ? inexact : exact;
}

SLUICE_INLINE std::string format_names(std::vector<std::string> const& names) {
  constexpr std::size_t max_listed = 200;
  std::string list;
  for (std::size_t i = 0; i < std::min(names.size(), max_listed); ++i)
    list.append(i == 0 ? "" : ", ").append(excerpt(names[i]));
  return names.size() > max_listed ? list + " and more" : list;
}

}  // namespace sluice::detail
