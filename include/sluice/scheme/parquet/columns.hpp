#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <sluice/execution/run_options.hpp>
#include <sluice/scheme/columnar/column_type.hpp>
#include <sluice/scheme/columnar/columnar_file.hpp>
#include <sluice/tap/tap.hpp>

// What Sluice asks of Apache Arrow, with no type of either side in it. arrow.cpp defines the
// functions. It is compiled apart because Arrow's `namespace parquet` would make `parquet<…>`
// ambiguous in a job.

namespace sluice {

/// For a sink.
struct parquet_options {
  std::string compression = "snappy";  ///< Also zstd, gzip or uncompressed.
  /// Writes Parquet's nanosecond Timestamp and Time types, which Spark 4 cannot read. Otherwise a
  /// timestamp must be a whole number of microseconds, and a `time_of_day` is a string.
  bool nanosecond_types = false;
};

namespace detail {

struct parquet_file {
  std::shared_ptr<columnar_file const> columns;
  std::vector<std::uint64_t> row_counts;  ///< One for each row group.
};

/// It throws unless each field has a column of a type that it can read.
parquet_file open_parquet(input const& file, std::vector<column_field> const& fields,
                          run_options const& options);

/// It takes padded records that `append_value` has written, and throws if `options` is invalid.
std::unique_ptr<file_builder> start_parquet(std::vector<column_field> const& fields,
                                            parquet_options const& options);

struct parquet_column {
  std::string name;  ///< Such as `user.id`.
  /// The C++ type of a field that reads it, such as `decimal<2>`, or empty if there is none.
  std::string type;
  bool is_nullable;  ///< Neither the schema nor the statistics rule out a null.
  bool is_list;      ///< It is then read as JSON text.
};

/// Reads only the footer. A stream is first copied to a spill file in `temp_directory`.
std::vector<parquet_column> list_parquet_columns(input const& file,
                                                 std::string const& temp_directory);

}  // namespace detail
}  // namespace sluice
