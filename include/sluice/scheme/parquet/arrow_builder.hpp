#pragma once

#include <algorithm>
#include <array>
#include <arrow/util/compression.h>
#include <cstddef>
#include <memory>
#include <parquet/file_writer.h>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/scheme/parquet/arrow_io.hpp>
#include <sluice/scheme/parquet/arrow_types.hpp>
#include <sluice/scheme/parquet/column_encoder.hpp>
#include <sluice/scheme/parquet/columns.hpp>
#include <sluice/scheme/parquet/transposed_records.hpp>
#include <sluice/support/deferred_work.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/threads.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Holds records, and writes those that it holds as a row group.
class arrow_builder final : public file_builder {
 public:
  arrow_builder(std::vector<column_field> fields, parquet_options const& options)
      : fields_(std::move(fields)) {
    constexpr std::array known{"snappy", "zstd", "gzip", "uncompressed"};
    std::string const& compression = options.compression;
    if (std::find(known.begin(), known.end(), compression) == known.end()) {
      fail(".compression is snappy, zstd, gzip or uncompressed, and not {}", excerpt(compression));
    }
    pq::schema::NodeVector columns;
    for (column_field const& field : fields_) {
      written_types_.push_back(get_written_type(field.type, options.nanosecond_types));
      columns.push_back(make_column_node({field.name, written_types_.back(), field.is_nullable}));
    }
    pq::WriterProperties::Builder properties;
    properties.compression(::arrow::util::Codec::GetCompressionType(compression).ValueOrDie())
        ->dictionary_pagesize_limit(max_dictionary_bytes)
        ->enable_page_checksum()
        ->enable_write_page_index();
    writer_ = pq::ParquetFileWriter::Open(
        bytes_,
        std::static_pointer_cast<pq::schema::GroupNode>(
            pq::schema::GroupNode::Make("schema", pq::Repetition::REQUIRED, columns)),
        properties.build());
  }

  void set_thread_count(unsigned thread_count) override { max_threads_ = thread_count; }

  void add(std::string_view records) override { begin_add(records); }
  deferred_work begin_add(std::string_view records) override { return records_.begin_add(records); }

  /// It encodes the columns in parallel.
  void flush(text_buffer& out) override {
    std::size_t const block_count = records_.seal();
    if (block_count == 0) return;
    pq::RowGroupWriter& group = *writer_->AppendBufferedRowGroup();
    parallel_for(fields_.size(), block_count == 1 ? 1 : max_threads_, [&](std::size_t field) {
      pq::ColumnWriter& column = *group.column(static_cast<int>(field));
      visit_physical(column.type(), [&]<class Physical>(Physical /*tag*/) {
        column_encoder<Physical> encoder(fields_[field], written_types_[field], column);
        for (std::size_t block = 0; block < block_count; ++block)
          encoder.write(records_.get_values(block, field));
      });
    });
    records_.clear();
    bytes_->capture(out, [&] { group.Close(); });
  }

  void finish(text_buffer& out) override {
    bytes_->capture(out, [&] { writer_->Close(); });
  }

 private:
  /// A column chunk goes on in the plain encoding once its dictionary is larger. Lookups in one
  /// that has outgrown the cache are slow, and its codes save little.
  static constexpr std::int64_t max_dictionary_bytes = 256 << 10;

  std::vector<column_field> fields_;
  std::vector<column_type> written_types_;
  std::shared_ptr<arrow_output> bytes_ = std::make_shared<arrow_output>();
  std::unique_ptr<pq::ParquetFileWriter> writer_;
  unsigned max_threads_ = 1;
  transposed_records records_{fields_};
};

}  // namespace sluice::detail
