#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// How a declared field finds its column among the names in a file.
namespace sluice::detail {

/// Whether a spreadsheet would run the text, or would once its apostrophes were removed.
constexpr bool looks_like_formula(std::string_view text) {
  std::size_t const start = text.find_first_not_of('\'');
  return start != std::string_view::npos && std::string_view("=+-@\t\r").contains(text[start]);
}

/// The indices of the columns that are called `name` exactly or, if there is none, but for letter
/// case or an apostrophe that guards a formula.
std::vector<std::uint32_t> find_columns(std::string_view name,
                                        std::vector<std::string> const& names);

/// Column names as a message lists them.
std::string format_names(std::vector<std::string> const& names);

}  // namespace sluice::detail
