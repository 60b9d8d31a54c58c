#pragma once

#include <cstddef>
#include <string_view>

#include <sluice/scheme/column_matching.hpp>
#include <sluice/scheme/csv/dialect.hpp>
#include <sluice/scheme/text/column_conversion.hpp>
#include <sluice/scheme/text/scanner.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/ascii.hpp>

namespace sluice::detail {

/// Takes the spaces, quotes and escapes off fields.
struct field_normalizer {
  syntax const& rules;
  block const& scanned;
  arena& storage;
  bool is_spreadsheet;
  dump_format dump;
  rejected_rows& rejected;

  /// For a field that has no format of its own.
  [[nodiscard]] bool is_null(std::string_view raw_field) const {
    return dump == dump_format::none ? raw_field.empty() : raw_field == dump_null_text;
  }

  void trim(raw_column raw_fields) const {
    for (std::size_t row = 0; rules.trim && row < raw_fields.count; ++row)
      raw_fields.set(row, trimmed(raw_fields[row]));
  }

  void unquote_and_unguard(raw_column raw_fields, bool is_number) const {
    if (scanned.has_quotes) unquote(raw_fields, is_number);
    if (dump != dump_format::none && scanned.may_have_escapes)
      decode_escapes(raw_fields, is_number);
    for (std::size_t row = 0; is_spreadsheet && !is_number && row < raw_fields.count; ++row) {
      if (raw_fields[row].starts_with('\'') && looks_like_formula(raw_fields[row]))
        raw_fields.set(row, raw_fields[row].substr(1));
    }
  }

 private:
  void unquote(raw_column raw_fields, bool is_number) const;
  void decode_escapes(raw_column raw_fields, bool is_number) const;
};

}  // namespace sluice::detail
