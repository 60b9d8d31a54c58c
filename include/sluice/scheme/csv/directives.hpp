#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Lines that describe a delimited file. Each `parse_` function takes one, without its line end.
namespace sluice::detail {

/// The separator that Excel's `sep=;` names.
std::optional<char> parse_separator_directive(std::string_view line);

/// The `#Fields:` line of a W3C extended log.
struct field_directive {
  std::vector<std::string> names;
  char separator;  ///< Between the names. Rows may have tabs where it is a space.
};

std::optional<field_directive> parse_field_directive(std::string_view line);

/// The lines at the start of a text that are blank or start with `#`.
struct leading_comments {
  std::optional<field_directive> directive;  ///< The last one among them.
  std::size_t size = 0;                      ///< In bytes, with their line ends.
  std::size_t blank_count = 0;
  std::size_t comment_count = 0;  ///< Directives included.
};

leading_comments read_leading_comments(std::string_view text);

}  // namespace sluice::detail
