#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include <sluice/support/bytes.hpp>

// Searches in UTF-8 text. Every argument is padded.
namespace sluice::detail {

/// Whether `text` starts with `part`. It has at least as many bytes.
[[gnu::always_inline]] inline bool has_bytes_at(char const* text, std::string_view part) {
  return !any_vector(part, [text](byte_vector bytes, std::size_t offset) {
    return bytes != load<byte_vector>(text + offset);
  });
}

/// The offset of the first `part` in `text`, or `npos`.
std::size_t find_text(std::string_view text, std::string_view part);

/// What is worked out once about a pattern of SQL's `LIKE`, whose escape is a backslash.
struct like_shape {
  constexpr explicit like_shape(std::string_view pattern)
      : is_simple(pattern.size() <= 64 && pattern.find_first_of("_\\") == std::string_view::npos) {
    for (std::size_t offset = 0; is_simple && offset < pattern.size(); ++offset)
      percent_offsets |= std::uint64_t{pattern[offset] == '%'} << offset;
  }

  bool is_simple;                     ///< It is short, and has no wildcard but `%`.
  std::uint64_t percent_offsets = 0;  ///< A bit for each.
};

/// Whether all of `text` matches `pattern`.
bool matches_like(std::string_view text, std::string_view pattern, like_shape shape);

}  // namespace sluice::detail
