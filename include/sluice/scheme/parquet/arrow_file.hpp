#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <parquet/file_reader.h>
#include <parquet/page_index.h>
#include <string>
#include <utility>
#include <vector>

#include <sluice/execution/run_options.hpp>
#include <sluice/scheme/columnar/binding.hpp>
#include <sluice/scheme/columnar/columnar_file.hpp>
#include <sluice/scheme/parquet/arrow_column.hpp>
#include <sluice/scheme/parquet/arrow_io.hpp>
#include <sluice/scheme/parquet/file_columns.hpp>
#include <sluice/scheme/parquet/list_cursor.hpp>
#include <sluice/scheme/parquet/zone_reader.hpp>
#include <sluice/support/error.hpp>

namespace sluice::detail {

/// Calls `work`, and turns Arrow's exceptions into an `io_error` about the file `name`.
auto call_with_file_name(std::string const& name, auto work) try {
  return work();
} catch (pq::ParquetException const& failure) {
  fail_with<io_error>({name}, "cannot read {} as Parquet: {}", name, excerpt(failure.what(), 300));
}

/// A file whose columns are bound to fields. It must outlive its cursors.
class arrow_file final : public columnar_file {
 public:
  /// It throws unless each field has a column of a type that it can read.
  arrow_file(input const& file, std::vector<column_field> const& fields, run_options const& options)
      : name_(file.name), bytes_(std::make_shared<arrow_input>(file, options.temp)) {
    properties_.set_page_checksum_verification(true);
    // So a row group of any size takes a page and a buffer for each column.
    properties_.enable_buffered_stream();
    properties_.set_buffer_size(static_cast<std::int64_t>(
        std::clamp<std::size_t>(4 * options.piece_bytes / fields.size(), 16 << 10, 1 << 20)));
    reader_ = pq::ParquetFileReader::Open(bytes_, properties_);
    metadata_ = reader_->metadata();
    std::vector<file_column> const columns = list_file_columns(*metadata_->schema());
    std::vector<std::string> names(columns.size());
    std::ranges::transform(columns, names.begin(), &file_column::get_name);
    for (column_field const& field : fields)
      columns_.push_back(bind_column(field, columns[find_field_column(field, names, name_)]));
  }

  [[nodiscard]] std::vector<std::uint64_t> list_row_counts() const {
    std::vector<std::uint64_t> counts;
    for (int group = 0; group < metadata_->num_row_groups(); ++group) {
      std::int64_t const count = metadata_->RowGroup(group)->num_rows();
      if (count < 0) throw pq::ParquetException("a row group has a negative number of rows");
      counts.push_back(static_cast<std::uint64_t>(count));
    }
    return counts;
  }

  [[nodiscard]] std::unique_ptr<column_cursor> open_column(std::size_t group,
                                                           std::size_t field) const override {
    return call_with_file_name(name_, [&] {
      auto const chunks = reader_->RowGroup(static_cast<int>(group));
      auto const& [leaves, list] = columns_[field];
      return std::make_unique<named_cursor>(
          name_, list ? std::make_unique<list_cursor>(*chunks, *list, leaves)
                      : std::unique_ptr<column_cursor>(open_leaf(*chunks, leaves[0])));
    });
  }

  std::vector<column_zone> read_zones(std::size_t group, std::size_t field, zone_extent extent,
                                      arena& text) const override try {
    if (columns_[field].list) return std::vector<column_zone>(1);
    auto const chunks = metadata_->RowGroup(static_cast<int>(group));
    zone_reader const zones(*chunks, columns_[field].leaves[0], text);
    if (extent == zone_extent::row_group) return {zones.read_chunk_zone()};
    // A page index reader is not thread-safe, so each call has its own.
    return zones.read_page_zones(*pq::PageIndexReader::Make(bytes_.get(), metadata_, properties_),
                                 static_cast<int>(group));
  } catch (pq::ParquetException const&) {
    return std::vector<column_zone>(1);  // The rows can be read without their statistics.
  }

 private:
  struct bound_column {
    std::vector<bound_leaf> leaves;
    std::optional<list_node> list{};
  };

  /// Adds the file's name to the errors of a cursor.
  class named_cursor final : public column_cursor {
   public:
    named_cursor(std::string const& name, std::unique_ptr<column_cursor> cursor)
        : name_(name), cursor_(std::move(cursor)) {}

    std::size_t seek(std::uint64_t row) override {
      return call_with_file_name(name_, [&] { return cursor_->seek(row); });
    }
    void read(std::size_t row_count, column_batch& batch) override {
      call_with_file_name(name_, [&] { cursor_->read(row_count, batch); });
    }

   private:
    std::string const& name_;
    std::unique_ptr<column_cursor> cursor_;
  };

  [[nodiscard]] bound_column bind_column(column_field const& field,
                                         file_column const& column) const {
    pq::SchemaDescriptor const& schema = *metadata_->schema();
    column_type const type = get_column_type(*metadata_, column);
    if (!column.is_list()) {
      if (!is_always_null(*metadata_, column.first_leaf) && !is_time_as_text(field.type, type))
        require_readable(field, type, name_);
      return {{{column.first_leaf, schema.Column(column.first_leaf), type, field.type}}};
    }
    require_readable(field, type, name_);
    bound_column bound{{}, make_list_tree(schema, column.first_leaf)};
    for (int leaf = column.first_leaf; leaf < column.end_leaf; ++leaf) {
      column_type const element = get_leaf_type(*metadata_, leaf);
      bound.leaves.push_back({leaf, schema.Column(leaf), element, get_lossless_type(element)});
    }
    return bound;
  }

  std::string name_;
  std::shared_ptr<arrow_input> bytes_;
  pq::ReaderProperties properties_{padded_pool::shared()};
  std::unique_ptr<pq::ParquetFileReader> reader_;
  std::shared_ptr<pq::FileMetaData> metadata_;
  std::vector<bound_column> columns_;  ///< One for each field.
};

}  // namespace sluice::detail
