#pragma once

// A few flow types, which the tests of delimited text share since each takes long to compile.

#include "support.hpp"

namespace testing {

inline constexpr auto ledger_scheme =
    sluice::csv<"Date", "Text", sluice::field<"Amount", optional<sluice::decimal<2>>>>;
inline constexpr auto pair_scheme = sluice::delimited<sluice::field<"a", optional<std::string>>,
                                                      sluice::field<"b", optional<std::string>>>;

/// The rows, or the error.
std::string read_with(auto const& scheme, std::string const& text) {
  return get_outcome_at_every_boundary(
      [&](text_tap const& tap) { return sluice::source(tap, scheme); }, text);
}

inline std::string read_ledger(std::string const& text, sluice::dialect const& options = {}) {
  return read_with(ledger_scheme(options), text);
}

inline std::string read_pairs(std::string const& text, sluice::dialect const& options = {}) {
  return read_with(pair_scheme(options), text);
}

}  // namespace testing
