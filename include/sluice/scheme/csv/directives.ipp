#pragma once

#include <sluice/scheme/csv/directives.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE std::optional<char> parse_separator_directive(std::string_view line) {
  if (line.size() > 2 && line.starts_with('"') && line.ends_with('"'))
    line = line.substr(1, line.size() - 2);
  if (!consume(line, "sep=") || line.size() != 1) return std::nullopt;
  char const separator = line[0];
  if (is_letter(separator) || is_digit(separator) || separator == '"' || separator == '\0')
    return std::nullopt;
  return separator;
}

SLUICE_INLINE std::optional<field_directive> parse_field_directive(std::string_view line) {
  // Zeek writes a tab instead of the colon.
  if (!consume(line, "#Fields:") && !consume(line, "#fields\t")) return std::nullopt;
  line = trimmed(line);
  field_directive directive{{}, line.contains('\t') ? '\t' : line.contains(',') ? ',' : ' '};
  for (std::string_view const name : split_at_separators(line, {&directive.separator, 1})) {
    if (!name.empty()) directive.names.emplace_back(trimmed(name));
  }
  return directive.names.empty() ? std::nullopt : std::optional(std::move(directive));
}

SLUICE_INLINE leading_comments read_leading_comments(std::string_view text) {
  leading_comments comments;
  while (comments.size < text.size()) {
    std::string_view const rest = text.substr(comments.size);
    std::size_t const end = rest.find('\n');
    std::string_view const line = without_trailing_returns(rest.substr(0, end));
    if (!line.empty() && !line.starts_with('#')) break;
    if (auto directive = parse_field_directive(line)) comments.directive = std::move(directive);
    ++(line.empty() ? comments.blank_count : comments.comment_count);
    comments.size += end == std::string_view::npos ? rest.size() : end + 1;
  }
  return comments;
}

}  // namespace sluice::detail
