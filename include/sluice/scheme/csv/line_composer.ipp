#pragma once

#include <sluice/scheme/csv/line_composer.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void line_composer::compose_header(std::span<std::string_view const> names) {
  text_buffer line;
  for (std::string_view const& name : names) {
    if (&name != names.data()) write_separator(line);
    std::size_t const start = line.size();
    line.append(name);
    quoter_.rewrite_escaped(start, false, line);
  }
  header_ = header_matcher(split_record(line.view(), rules_), rules_);

  write_line_end(line);
  header_line_ = line.view();
}

SLUICE_INLINE void line_composer::mark_as_data(std::size_t start, std::size_t first_size,
                                               text_buffer& out) const {
  std::string_view const written = out.view().substr(start);
  if (rules_.has_backslash_escapes) {
    // Only a byte-order mark would be lost, and an escaped byte stands for itself.
    if (!written.starts_with(byte_order_mark)) return;
    std::string const escaped = "\\" + std::string(written);
    out.truncate(start);
    out.append(escaped);
    return;
  }
  if (!would_be_lost(written, written.substr(0, first_size))) return;
  std::string const line(written);
  std::size_t const at = line.size() == blank_size_ ? first_required_ * rules_.separator.size() : 0;
  bool const was_quoted = is_quoted(written.substr(0, first_size), rules_);
  out.truncate(start + at);
  quoter_.write_quoted(arena().copy(line.substr(at, first_size)), out);
  std::size_t const marked_size = out.size() - start;
  out.append(line.substr(at + first_size));
  if (was_quoted ||
      would_be_lost(out.view().substr(start), out.view().substr(start, marked_size))) {
    fail("the row {} cannot be written, because it would be read back as a header", excerpt(line));
  }
}

}  // namespace sluice::detail
