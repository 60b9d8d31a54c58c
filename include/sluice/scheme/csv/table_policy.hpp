#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include <sluice/schema/other_columns.hpp>
#include <sluice/scheme/csv/dialect.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/field_validator.hpp>

namespace sluice::detail {

enum class column_binding : std::uint8_t { by_name, by_position, by_position_after_header };

/// What a scheme declares about the delimited files that it reads.
struct table_policy {
  dialect options;
  bool is_csv;
  column_binding binding;
  /// The candidates, in order. If there are none, the separator is that of the syntax.
  std::string_view separators;
  /// One of each for every declared field, live or not.
  std::vector<std::string_view> declared;
  std::span<field_validator const> validators;
  field_readers readers;
  /// Unless it is empty, each file must have its other columns.
  std::span<source_column const> first_header{};

  [[nodiscard]] bool has_typed_field() const {
    return std::any_of(validators.begin(), validators.end(),
                       [](field_validator validator) { return validator != nullptr; });
  }
  [[nodiscard]] bool is_quote_declared() const {
    return options.quote.is_given() || options.escape.is_given();
  }
  [[nodiscard]] bool is_dump() const { return options.dump != dump_format::none; }
  [[nodiscard]] bool ends_before_file() const {
    return options.ends_at_blank_row || !options.end_marker.view().empty();
  }
};

table_policy make_table_policy(dialect const& options, bool is_csv,
                               std::vector<std::string_view> declared,
                               std::span<field_validator const> validators,
                               field_readers const& readers,
                               std::span<source_column const> first_header = {});

}  // namespace sluice::detail
