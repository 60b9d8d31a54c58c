#pragma once

#include <algorithm>
#include <cstddef>
#include <parquet/metadata.h>
#include <parquet/schema.h>
#include <parquet/statistics.h>
#include <string>
#include <vector>

#include <sluice/scheme/parquet/arrow_types.hpp>
#include <sluice/scheme/parquet/columns.hpp>
#include <sluice/support/error.hpp>

// What a field can be bound to in a file, and the field types that read it.
namespace sluice::detail {

/// An outermost list or map, or a leaf outside those.
struct file_column {
  pq::schema::Node const* node;
  int first_leaf;
  int end_leaf;

  [[nodiscard]] std::string get_name() const { return node->path()->ToDotString(); }
  [[nodiscard]] bool is_list() const { return node->is_group() || node->is_repeated(); }
};

inline std::vector<file_column> list_file_columns(pq::SchemaDescriptor const& schema) {
  std::vector<file_column> columns;
  for (int leaf = 0; leaf < schema.num_columns(); ++leaf) {
    pq::schema::Node const* root = schema.Column(leaf)->schema_node().get();
    for (auto const* node = root; node->parent() != nullptr; node = node->parent()) {
      auto const& logical = node->logical_type();
      if (node->is_repeated() || logical->is_list() || logical->is_map()) root = node;
    }
    if (columns.empty() || columns.back().node != root) columns.push_back({root, leaf, leaf});
    ++columns.back().end_leaf;
  }
  return columns;
}

/// Whether the column has Parquet's Null type, which any field can read.
inline bool is_always_null(pq::FileMetaData const& file, int leaf) {
  return file.schema()->Column(leaf)->logical_type()->is_null();
}

/// A list is text, if its leaves can be read.
inline column_type get_column_type(pq::FileMetaData const& file, file_column const& column) {
  if (!column.is_list()) return get_leaf_type(file, column.first_leaf);
  for (int leaf = column.first_leaf; leaf < column.end_leaf; ++leaf) {
    column_type const type = get_leaf_type(file, leaf);
    if (type.kind == column_type::family::other && !is_always_null(file, leaf))
      return {column_type::family::other, "a list of " + type.name};
  }
  return {column_type::family::text, "a list, which is read as JSON text for unnest"};
}

/// Empty if no field can read the column.
inline std::string spell_field_type(column_type const& type) {
  using enum column_type::family;
  int const scale = get_scale(type);
  switch (type.kind) {
    case boolean: return "bool";
    case integer: return format_message("std::{}int{}_t", type.min < 0 ? "" : "u", type.bits);
    case duration:
      return format_message("std::chrono::{}seconds", scale == 0   ? ""
                                                      : scale == 3 ? "milli"
                                                      : scale == 6 ? "micro"
                                                                   : "nano");
    case decimal:
      return format_message("{}decimal<{}>", type.bits == 64 ? "" : "wide_", std::min(scale, 18));
    case date: return "date";
    case timestamp:
      return format_message("timestamp<\"yyyy-MM-dd HH:mm:ss.{}\">",
                            std::string(static_cast<std::size_t>(scale), 'S'));
    case time: return "time_of_day";
    case real: return type.bits == 32 ? "float" : "double";
    case text: return "std::string";
    default: return {};
  }
}

inline bool may_have_nulls(pq::FileMetaData const& file, file_column const& column) {
  bool is_optional = false;
  for (auto const* node = column.node; node->parent() != nullptr; node = node->parent())
    is_optional = is_optional || node->is_optional();
  if (!is_optional || !has_exact_null_counts(*file.schema()->Column(column.first_leaf)))
    return is_optional;
  for (int group = 0; group < file.num_row_groups(); ++group) {
    auto const statistics = file.RowGroup(group)->ColumnChunk(column.first_leaf)->statistics();
    if (!statistics || !statistics->HasNullCount() || statistics->null_count() != 0) return true;
  }
  return false;
}

inline parquet_column describe_column(pq::FileMetaData const& file, file_column const& column) {
  bool const is_untyped = !column.is_list() && is_always_null(file, column.first_leaf);
  return {column.get_name(),
          is_untyped ? "std::string" : spell_field_type(get_column_type(file, column)),
          may_have_nulls(file, column), column.is_list()};
}

}  // namespace sluice::detail
