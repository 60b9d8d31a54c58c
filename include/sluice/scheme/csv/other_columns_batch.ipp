#pragma once

#include <cstddef>
#include <span>
#include <string_view>

#include <sluice/scheme/csv/other_columns_batch.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE raw_batch other_columns_packer::extend(raw_batch declared, std::size_t column_count,
                                                     std::size_t row_count) {
  std::size_t const stride = (row_count + max_lanes - 1) / max_lanes * max_lanes;
  starts_.resize(column_count * stride);
  sizes_.resize(column_count * stride);
  fields_.assign(declared.fields.begin(), declared.fields.end());
  for (std::size_t column = 0; column < column_count; ++column)
    fields_.push_back({&starts_[column * stride], &sizes_[column * stride], row_count});
  others_ = std::span(fields_).last(column_count);
  return {fields_, declared.rejected};
}

SLUICE_INLINE void other_columns_packer::pack(field_normalizer const& normalizer,
                                              row_selection const& selection,
                                              std::string_view* packed) {
  std::size_t const row_count = selection.size();
  for (raw_column& column : others_) {
    compact_arrays(selection.get_record_indices(), column.starts, column.sizes);
    column.count = row_count;
  }
  is_null_.resize(others_.size() * row_count);
  std::size_t total_size = others_.size() * row_count * sizeof(other_value_size);
  for (bool* is_null = is_null_.data(); raw_column const column : others_) {
    normalizer.trim(column);
    for (std::size_t row = 0; row < row_count; ++row) *is_null++ = normalizer.is_null(column[row]);
    normalizer.unquote_and_unguard(column, false);
    for (std::size_t row = 0; row < row_count; ++row) total_size += column.sizes[row];
  }
  char* cursor = normalizer.storage.allocate(total_size);
  for (std::size_t row = 0; row < row_count; ++row) {
    char const* const start = cursor;
    for (bool const* is_null = is_null_.data(); raw_column const& column : others_) {
      std::string_view const value = column[row];
      store(cursor, is_null[row] ? null_value_size : static_cast<other_value_size>(value.size()));
      copy_padded(value, cursor + sizeof(other_value_size));
      cursor += sizeof(other_value_size) + value.size();
      is_null += row_count;
    }
    packed[row] = {start, cursor};
  }
}

}  // namespace sluice::detail
