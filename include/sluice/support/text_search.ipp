#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

#include <sluice/support/bytes.hpp>
#include <sluice/support/instruction_sets.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/text_search.hpp>
#include <sluice/support/utf8.hpp>

namespace sluice::detail {

/// Tests 64 offsets at a time for the first and the last byte of `part`.
[[gnu::always_inline]] inline std::size_t find_short_text(std::string_view text,
                                                          std::string_view part) {
  for (std::size_t start = 0; start + part.size() <= text.size(); start += 64) {
    char const* const bytes = text.data() + start;
    std::uint64_t candidates = inline_bytes::equal(bytes, part.front()) &
                               inline_bytes::equal(bytes + part.size() - 1, part.back()) &
                               get_low_bits(text.size() - part.size() - start + 1);
    for (; candidates != 0; candidates &= candidates - 1) {
      std::size_t const offset = start + static_cast<std::size_t>(std::countr_zero(candidates));
      if (part.size() <= 2 || has_bytes_at(text.data() + offset, part)) return offset;
    }
  }
  return std::string_view::npos;
}

SLUICE_INLINE std::size_t find_text(std::string_view text, std::string_view part) {
  constexpr std::size_t max_short_size = 64;
  if (part.empty()) return 0;
  if (part.size() <= max_short_size) return find_short_text(text, part);
  void const* const match = ::memmem(text.data(), text.size(), part.data(), part.size());
  return match == nullptr ? std::string_view::npos
                          : static_cast<std::size_t>(static_cast<char const*>(match) - text.data());
}

/// Matches any pattern. After a mismatch, the last `%` takes one more character.
inline bool matches_by_backtracking(std::string_view text, std::string_view pattern) {
  std::string_view retry_text;
  std::optional<std::string_view> retry_pattern;
  while (!text.empty()) {
    std::size_t const escape_size = pattern.size() > 1 && pattern[0] == '\\' ? 1 : 0;
    if (pattern.starts_with('%')) {
      pattern.remove_prefix(1);
      retry_text = text;
      retry_pattern = pattern;
    } else if (!pattern.empty() && (pattern[0] == '_' || pattern[escape_size] == text[0])) {
      text.remove_prefix(pattern[0] == '_' ? skip_code_points(text, 1) : 1);
      pattern.remove_prefix(1 + escape_size);
    } else if (retry_pattern) {
      retry_text.remove_prefix(skip_code_points(retry_text, 1));
      text = retry_text;
      pattern = *retry_pattern;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('%') == std::string_view::npos;
}

SLUICE_INLINE bool matches_like(std::string_view text, std::string_view pattern, like_shape shape) {
  if (!shape.is_simple) return matches_by_backtracking(text, pattern);
  std::uint64_t percents = shape.percent_offsets;
  if (percents == 0) return text.size() == pattern.size() && has_bytes_at(text.data(), pattern);
  // The first literal starts the text, the last ends it, and the others lie between in order.
  std::string_view const prefix(pattern.data(),
                                static_cast<std::size_t>(std::countr_zero(percents)));
  std::string_view const suffix(pattern.begin() + std::bit_width(percents), pattern.end());
  if (text.size() < prefix.size() + suffix.size() ||
      (!prefix.empty() && !has_bytes_at(text.data(), prefix)) ||
      (!suffix.empty() && !has_bytes_at(text.end() - suffix.size(), suffix)))
    return false;
  text = {text.begin() + prefix.size(), text.end() - suffix.size()};
  while (!std::has_single_bit(percents)) {
    char const* const start = pattern.data() + std::countr_zero(percents) + 1;
    percents &= percents - 1;
    std::string_view const part(start, pattern.data() + std::countr_zero(percents));
    std::size_t const offset = part.empty() ? 0 : find_short_text(text, part);
    if (offset == std::string_view::npos) return false;
    text.remove_prefix(offset + part.size());
  }
  return true;
}

}  // namespace sluice::detail
