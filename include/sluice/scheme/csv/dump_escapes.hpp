#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include <sluice/scheme/csv/dialect.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/text_buffer.hpp>

// The escape sequences of `dump_format`. Both formats have \b, \n, \r and \t. PostgreSQL adds \f,
// \v and bytes in octal or hexadecimal, and MySQL adds \0 and \Z. Any other byte stands for itself.
namespace sluice::detail {

/// The line after the last row of a PostgreSQL dump.
inline constexpr std::string_view end_of_copy = "\\.";

/// The value of a padded field, which is empty for null. Returns nothing if its numeric escapes
/// spell a NUL or invalid UTF-8.
std::optional<std::string_view> decode_dump_field(std::string_view raw_field, dump_format format,
                                                  arena& storage);

/// Returns false, and writes nothing, if `format` cannot represent `text`.
bool encode_dump_field(std::string_view text, dump_format format, char separator, text_buffer& out);

}  // namespace sluice::detail
