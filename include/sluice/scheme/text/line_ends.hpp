#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

// A line ends with LF, and any CRs just before it. A file whose lines end with CR alone is read
// through a `line_feed_source`.
namespace sluice::detail {

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

inline std::string_view without_trailing_returns(std::string_view line) {
  return line.substr(0, line.find_last_not_of('\r') + 1);
}

/// How many bytes of padded text are `byte`.
std::uint64_t count_bytes(std::string_view text, char byte);

/// How many lines end in padded text.
inline std::uint64_t count_lines(std::string_view text) { return count_bytes(text, '\n'); }

/// The length of the lines that are sure to be whole when more text follows.
inline std::size_t get_whole_lines_size(std::string_view text) { return text.rfind('\n') + 1; }

/// Up to 256 bytes from the end of the last line of `lines`, with its LF.
inline std::string_view get_last_line_tail(std::string_view lines) {
  lines.remove_prefix(lines.size() - std::min<std::size_t>(lines.size(), 256));
  return lines.substr(get_whole_lines_size(lines.substr(0, lines.size() - 1)));
}

}  // namespace sluice::detail
