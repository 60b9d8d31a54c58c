#pragma once

#include <sluice/support/linkage.hpp>
#include <sluice/value/key.hpp>

namespace sluice::detail {

SLUICE_INLINE char* key_writer::escape(std::string_view text, char* to) {
  for (char const c : text) {
    bool const special = c == 0 || c == 1;
    if (special) *to++ = 1;
    *to++ = special ? static_cast<char>(c + 1) : c;
  }
  return to;
}

}  // namespace sluice::detail
