#pragma once

#include <arrow/type.h>
#include <arrow/type_traits.h>
#include <cstddef>
#include <parquet/arrow/schema.h>
#include <parquet/properties.h>
#include <string>
#include <vector>

#include <sluice/scheme/json/json_values.hpp>
#include <sluice/scheme/parquet/arrow_types.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/text_buffer.hpp>

namespace sluice::detail {

/// A list, a struct or a leaf within a list column. A map is a list of structs.
struct list_node {
  /// Its leaves are numbered from `leaf_index`.
  list_node(pq::arrow::SchemaField const& field, std::size_t leaf_index)
      : is_list(::arrow::is_list_like(field.field->type()->id())),
        present_level(field.level_info.def_level - (is_list ? 1 : 0)),
        repetition_level(field.level_info.rep_level),
        first_leaf(leaf_index),
        end_leaf(leaf_index + (field.is_leaf() ? 1 : 0)) {
    if (!field.is_leaf() && field.children.empty())
      throw pq::ParquetException("a group in a list has no columns");
    arena padded;
    text_buffer quoted;
    write_json_string(padded.copy(field.field->name()), quoted);
    json_name = quoted.view();
    for (pq::arrow::SchemaField const& child : field.children)
      end_leaf = children.emplace_back(child, end_leaf).end_leaf;
  }

  bool is_list;
  /// At a lower definition level, it is null. At exactly this one, a list is empty.
  int present_level;
  int repetition_level;  ///< Of a list's elements after its first.
  std::size_t first_leaf;
  std::size_t end_leaf;
  std::string json_name;
  std::vector<list_node> children;
};

/// The outermost list among `fields` or their members whose first leaf is the column `leaf`.
inline pq::arrow::SchemaField const* find_list_field(
    std::vector<pq::arrow::SchemaField> const& fields, int leaf) {
  for (pq::arrow::SchemaField const& field : fields) {
    if (::arrow::is_list_like(field.field->type()->id())) {
      pq::arrow::SchemaField const* first = &field;
      while (!first->children.empty()) first = first->children.data();
      if (first->column_index == leaf) return &field;
    } else if (auto const* const member = find_list_field(field.children, leaf)) {
      return member;
    }
  }
  return nullptr;
}

/// Arrow resolves the several layouts that writers have used for lists and maps.
inline list_node make_list_tree(pq::SchemaDescriptor const& schema, int first_leaf) {
  pq::arrow::SchemaManifest manifest;
  PARQUET_THROW_NOT_OK(pq::arrow::SchemaManifest::Make(
      &schema, nullptr, pq::default_arrow_reader_properties(), &manifest));
  auto const* const field = find_list_field(manifest.schema_fields, first_leaf);
  if (field == nullptr) throw pq::ParquetException("a list has an unknown layout");
  return {*field, 0};
}

}  // namespace sluice::detail
