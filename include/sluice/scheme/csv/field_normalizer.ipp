#pragma once

#include <algorithm>
#include <array>

#include <sluice/scheme/csv/dump_escapes.hpp>
#include <sluice/scheme/csv/field_normalizer.hpp>
#include <sluice/scheme/text/quotes.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void field_normalizer::unquote(raw_column raw_fields, bool is_number) const {
  char const quote = rules.quote.value_or(0);
  if (std::none_of(raw_fields.starts, raw_fields.starts + raw_fields.count,
                   [quote](char const* start) { return *start == quote; }))
    return;
  std::uint64_t any = 0;
  std::array<std::uint8_t, max_batch_rows> quoted;  // NOLINT(*-member-init)
  for (std::size_t row = 0; row < raw_fields.count; ++row) {
    std::uint64_t const quote_count =
        (raw_fields.sizes[row] != 0) & (*raw_fields.starts[row] == quote);
    raw_fields.starts[row] += quote_count;
    raw_fields.sizes[row] -= 2 * quote_count;
    quoted[any] = static_cast<std::uint8_t>(row);
    any += quote_count;
  }
  if (is_number || !scanned.may_have_escapes) return;
  char const escape = rules.escape.value_or(quote);
  std::size_t escaped = 0;
  for (std::uint8_t const row : std::span(quoted.data(), any)) {
    quoted[escaped] = row;
    escaped += contains_either(raw_fields[row], quote, escape);
  }
  for (std::size_t const row : std::span(quoted.data(), escaped))
    raw_fields.set(row, unescaped(raw_fields[row], quote, escape, storage));
}

SLUICE_INLINE void field_normalizer::decode_escapes(raw_column raw_fields, bool is_number) const {
  std::size_t escaped_count = 0;
  std::array<std::uint8_t, max_batch_rows> escaped_rows;  // NOLINT(*-member-init)
  auto const list_rows = [&, raw_fields](auto has_escape) {
    for (std::size_t row = 0; row < raw_fields.count; ++row) {
      escaped_rows[escaped_count] = static_cast<std::uint8_t>(row);
      escaped_count += has_escape(raw_fields[row]);
    }
  };
  if (is_number && rules.separator[0] == '\t') {
    // No byte of a number then needs an escape, which leaves the one for null.
    list_rows([](std::string_view raw_field) { return *raw_field.data() == '\\'; });
  } else {
    list_rows([](std::string_view raw_field) {
      return any_vector(raw_field,
                        [](byte_vector bytes, std::size_t /*offset*/) { return bytes == '\\'; });
    });
  }
  for (std::size_t const row : std::span(escaped_rows.data(), escaped_count)) {
    if (raw_fields[row] == dump_null_text) {
      raw_fields.sizes[row] = 0;
    } else if (auto const value = decode_dump_field(raw_fields[row], dump, storage)) {
      raw_fields.set(row, *value);
    } else if (!rejected.has(row)) {
      row_error failure;
      failure.set_reason(format_message("the escape sequences in {} spell a NUL or invalid UTF-8",
                                        excerpt(raw_fields[row])));
      rejected.add(row, std::move(failure));
    }
  }
}

}  // namespace sluice::detail
