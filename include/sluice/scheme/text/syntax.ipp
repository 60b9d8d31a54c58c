#pragma once

#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void check_separator(std::string_view separator) {
  if (separator.empty() || separator.find_first_of("\r\n") != std::string_view::npos) {
    fail("a separator cannot be empty or hold a line end");
  }
}

SLUICE_INLINE std::vector<std::string_view> split_at_separators(std::string_view line,
                                                                std::string_view separator) {
  std::vector<std::string_view> raw_fields;
  for (std::size_t end = line.find(separator); end != std::string_view::npos;
       end = line.find(separator)) {
    raw_fields.push_back(line.substr(0, end));
    line.remove_prefix(end + separator.size());
  }
  raw_fields.push_back(line);
  return raw_fields;
}

}  // namespace sluice::detail
