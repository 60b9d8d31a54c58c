#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/line_feed_source.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/tap/tap.hpp>

// Lines of an input that can seek.

namespace sluice::detail {

/// The first offset at or after `offset` where a line starts, or else the end of the input.
[[gnu::noinline]] inline std::uint64_t find_line_start(byte_source& source, std::uint64_t offset) {
  if (offset == 0) return 0;
  source.seek(--offset, UINT64_MAX);
  std::string buffer(16 << 10, '\0');
  while (std::size_t const count = source.read(buffer.data(), buffer.size())) {
    std::size_t const line_feed = std::string_view(buffer.data(), count).find('\n');
    if (line_feed != std::string_view::npos) return offset + line_feed + 1;
    offset += count;
  }
  return offset;
}

/// How many lines end in the first bytes of an input.
[[gnu::cold]] inline std::uint64_t count_leading_lines(input const& origin, std::uint64_t bytes,
                                                       bool has_cr_line_ends) {
  constexpr std::size_t chunk_bytes = 1 << 20;
  auto source = origin.open();
  if (has_cr_line_ends) source = make_as<byte_source, line_feed_source>(std::move(source));
  source->seek(0, bytes);
  text_buffer buffer;
  char* const text = buffer.prepare(chunk_bytes);
  std::uint64_t lines = 0;
  while (std::size_t const count = source->read(text, chunk_bytes))
    lines += count_lines({text, count});
  return lines;
}

}  // namespace sluice::detail
