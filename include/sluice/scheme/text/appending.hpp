#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <sluice/scheme/scheme.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/instruction_sets.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/utf8.hpp>
#include <sluice/tap/compression/codec.hpp>
#include <sluice/tap/compression/coding.hpp>
#include <sluice/tap/compression/iconv.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// The size of the encoding's code units if `existing` starts with a byte-order mark in the other
/// order than the encoder writes, and otherwise 0.
[[gnu::noinline]] inline std::size_t get_swap_size(input const& existing,
                                                   std::string const& encoding) {
  if (is_utf8(encoding)) return 0;
  text_encoder encoder(encoding);
  if (encoder.unit() == 1) return 0;
  text_buffer storage;
  std::string_view const mark = encoder.encode(byte_order_mark, storage);
  auto const source = decoded(existing, "").open();
  std::string start(mark.size(), '\0');
  for (char& byte : start) source->read(&byte, 1);
  if (!std::equal(start.begin(), start.end(), mark.rbegin())) return 0;
  if (encoder.mark().empty() || find_codec(existing.name) != nullptr)
    fail<io_error>(
        "cannot update {}: its byte order is not that of {}. Set .encoding to a name that ends in "
        "{}",
        existing.name, encoding, start[0] == '\xFF' ? "LE" : "BE");
  return encoder.unit();
}

/// The bytes to put between a text file and rows that are added to it: a line end, if it lacks one.
/// It must have the same header, or the new values would stand under the wrong names.
[[gnu::noinline]] inline std::string get_append_separator(input const& existing,
                                                          text_format const& format) {
  if (format.builder)
    fail<io_error>("cannot update {}: a file of this scheme cannot be added to. Use a directory",
                   existing.name);
  std::size_t const swap_size = get_swap_size(existing, format.encoding);
  auto const source = decoded(existing, format.encoding).open();
  std::size_t const expected =
      std::max<std::size_t>(byte_order_mark.size() + format.header.size(), 64 << 10);
  std::string start;
  char last = '\n';
  auto const append_text = [&](std::string_view text) {
    start += text.substr(0, expected - start.size());
    if (!text.empty()) last = text.back();
    return !text.empty();
  };
  if (auto const whole = source->whole()) {
    append_text(*whole);
  } else {
    std::string buffer(64 << 10, '\0');
    while (append_text({buffer.data(), source->read(buffer.data(), buffer.size())})) continue;
  }

  // Rows in another encoding, or with other line ends, would make the old ones unreadable.
  std::size_t const checked_size =
      start.size() < expected ? start.size() : get_whole_lines_size(start);
  if (!format.may_hold_invalid_text &&
      find_bad_utf8{arena().copy(start).substr(0, checked_size), true}.run<baseline_bytes>() !=
          std::string_view::npos)
    fail<io_error>("cannot update {}: it is not {} text. Set .encoding to its own", existing.name,
                   format.encoding.empty() ? "UTF-8" : format.encoding);
  if (format.header.empty() && start.contains('\r') && !start.contains('\n'))
    fail<io_error>("cannot update {}: its lines end with CR. Convert them to LF first",
                   existing.name);

  std::string_view actual = start;
  consume(actual, byte_order_mark);
  std::string_view const header =
      std::string_view(format.header).substr(0, format.header.find_last_not_of("\r\n") + 1);
  std::string_view rest = actual;
  if (!header.empty() && !(consume(rest, header) && (rest.empty() || is_line_end(rest[0])))) {
    fail<io_error>("cannot update {}: it starts with {}, and not with the header {}", existing.name,
                   excerpt(actual.substr(0, actual.find_first_of("\r\n"))), excerpt(header));
  }
  text_buffer joint;
  if (last != '\n') joint.push_back('\n');
  file_encoder(existing.name, format.encoding).encode(joint);
  std::string bytes(joint.view());
  if (swap_size != 0) std::reverse(bytes.begin(), bytes.end());
  return bytes;
}

}  // namespace sluice::detail
