#pragma once

#include <sluice/scheme/text/multi_line.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE std::string_view with_line_feeds(std::string_view text, arena& storage) {
  if (text.find('\r') == std::string_view::npos) return text;
  storage.clear();
  char* const start = storage.allocate(text.size());
  char* to = start;
  for (char const c : text) {
    while (c == '\n' && to != start && to[-1] == '\r') --to;
    *to++ = c;
  }
  return {start, to};
}

}  // namespace sluice::detail
