#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/support/ascii.hpp>

namespace sluice::detail {

/// How text is split into records and fields.
struct syntax {
  std::string separator{};  ///< Empty where records are not split into fields.
  std::size_t columns = 0;  ///< How far a reader may look past the last separator.
  std::optional<char> quote{};
  std::optional<char> escape{};  ///< Inside quotes. Without one, a quote is doubled.
  std::string comment{};         ///< What the lines to skip start with, if any.
  bool trim = false;             ///< Spaces around a field, quoted or not, are no part of it.
  /// A backslash makes the next byte part of a field. There is then no `quote`.
  bool has_backslash_escapes = false;
  bool keeps_returns = false;  ///< A CR before an LF is part of the last field.

  /// RFC 4180 with a separator of one byte, where the bytes next to a quote tell its meaning.
  [[nodiscard]] bool is_standard() const {
    return separator.size() == 1 && !escape && comment.empty() && !trim;
  }

  [[nodiscard]] bool is_comment(std::string_view line) const {
    return !comment.empty() && line.starts_with(comment);
  }
};

void check_separator(std::string_view separator);

/// The text between the separators of `line`, whatever quotes it has.
std::vector<std::string_view> split_at_separators(std::string_view line,
                                                  std::string_view separator);

/// Whether a line holds only separators, or only spaces.
inline bool is_blank(std::string_view line, std::string_view separator) {
  if (separator.empty() || line.find(separator) == std::string_view::npos) {
    return trimmed(line).empty();
  }
  while (line.starts_with(separator)) line.remove_prefix(separator.size());
  return line.empty();
}

}  // namespace sluice::detail
