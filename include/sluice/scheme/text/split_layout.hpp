#pragma once

#include <cstddef>
#include <string_view>

#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/field_validator.hpp>
#include <sluice/support/row_error.hpp>

namespace sluice::detail {

/// What a stage that splits lines knows of its declared fields.
struct split_layout {
  std::size_t column_count;
  bool all_nullable;
  /// False where the row has other fields, which would be lost with it.
  bool skips_blank_lines;
  /// Surplus text goes to the last field. If that is typed but not live, nothing else would reject
  /// it.
  field_validator validate_last = nullptr;
  field_readers last_reader{};

  template <class Declared, class Live>
  static split_layout make(field_formats const& formats, bool skips_blank_lines = true) {
    using last = column_at<Declared, Declared::size - 1>;
    split_layout layout{Declared::size, detail::all_nullable<Declared>, skips_blank_lines};
    if constexpr (!has<Live, last::name> && !is_text<typename last::type>) {
      layout.validate_last = get_validator<typename last::type>();
      layout.last_reader = formats.make_readers(fields<last::name>::names);
    }
    return layout;
  }

  /// For a `last_field` that holds a separator. Returns false if it has set an error.
  bool check_surplus(std::string_view last_field, std::string_view line,
                     row_error& error_slot) const;
};

}  // namespace sluice::detail
