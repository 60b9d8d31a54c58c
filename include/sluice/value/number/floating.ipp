#pragma once

#include <array>
#include <charconv>

#include <sluice/support/fmt.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/number/floating.hpp>

namespace sluice::detail {

/// The magnitude at which fmt's versions start to disagree on the notation of a float.
inline constexpr float min_ambiguous_float = 1e7F;

SLUICE_INLINE double widen_shortest(float value) {
  std::array<char, 32> text{};
  char const* const end =
      std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
  double widened = 0;
  std::from_chars(text.begin(), end, widened);
  return widened;
}

SLUICE_INLINE void print_shortest(double value, text_buffer& out) {
  if (std::isnan(value)) {
    out.append("nan");
  } else {
    out.extend_to(fmt::format_to(out.prepare(32), FMT_COMPILE("{}"), value));
  }
}

SLUICE_INLINE void print_shortest(float value, text_buffer& out) {
  if (std::isnan(value) || std::abs(value) >= min_ambiguous_float) {
    print_shortest(widen_shortest(value), out);
  } else {
    out.extend_to(fmt::format_to(out.prepare(32), FMT_COMPILE("{}"), value));
  }
}

}  // namespace sluice::detail
