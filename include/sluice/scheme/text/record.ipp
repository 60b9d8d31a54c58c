#pragma once

#include <sluice/scheme/text/record.hpp>
#include <sluice/scheme/text/scanner.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE std::vector<std::string_view> split_raw_fields(record line,
                                                             std::size_t separator_size) {
  std::vector<std::string_view> raw_fields;
  char const* begin = line.text + line.begin;
  for (; *line.separators < line.end; ++line.separators) {
    raw_fields.emplace_back(begin, line.text + *line.separators);
    begin = line.text + *line.separators + separator_size;
  }
  raw_fields.emplace_back(begin, line.text + line.end);
  return raw_fields;
}

SLUICE_INLINE std::vector<std::string_view> split_record(std::string_view text,
                                                         syntax const& rules) {
  if (text.empty()) return {text};
  scanner scan(text.size() + 1);
  return split_raw_fields({text.data(), 0, text.size(), scan.scan(text, rules).separators},
                          rules.separator.size());
}

}  // namespace sluice::detail
