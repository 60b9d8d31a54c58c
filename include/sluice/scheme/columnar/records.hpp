#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include <sluice/scheme/columnar/column_type.hpp>
#include <sluice/value/serialization.hpp>

namespace sluice::detail {

/// Takes the bytes of one field from a record, or nothing for null. A record has each field as
/// serialization.hpp writes it: a count of 64 or 128 bits, a double or text, and optional where the
/// field is.
[[gnu::always_inline]] inline std::optional<std::string_view> read_record_field(
    column_field const& field, char const*& cursor) {
  if (field.is_nullable && !read_value<bool>(cursor)) return std::nullopt;
  if (field.type.kind == column_type::family::text) return read_value<std::string_view>(cursor);
  std::size_t const size = field.type.bits == 128 ? 16 : 8;
  return std::string_view(std::exchange(cursor, cursor + size), size);
}

[[gnu::always_inline]] inline int128 load_count(std::string_view bytes) {
  return bytes.size() == 16 ? load<int128>(bytes.data()) : load<std::int64_t>(bytes.data());
}

}  // namespace sluice::detail
