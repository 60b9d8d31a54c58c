// The one file that a job with <sluice/parquet.hpp> must compile beside its own. See columns.hpp.
// It includes the definitions that it uses, since a header-only job may not emit them.
#include <memory>
#include <parquet/file_reader.h>
#include <string>
#include <vector>

#include <sluice/scheme/column_matching.hpp>
#include <sluice/scheme/column_matching.ipp>
#include <sluice/scheme/parquet/arrow_builder.hpp>
#include <sluice/scheme/parquet/arrow_file.hpp>
#include <sluice/scheme/parquet/arrow_io.hpp>
#include <sluice/scheme/parquet/columns.hpp>
#include <sluice/scheme/parquet/file_columns.hpp>
#include <sluice/support/arena.ipp>
#include <sluice/support/assert.ipp>
#include <sluice/support/deferred_work.ipp>
#include <sluice/support/error.ipp>
#include <sluice/support/memory_block.ipp>
#include <sluice/support/threads.ipp>
#include <sluice/tap/tap.ipp>
#include <sluice/value/datetime/date_reader.ipp>
#include <sluice/value/datetime/time_of_day.ipp>
#include <sluice/value/number/decimal_text.ipp>
#include <sluice/value/number/floating.ipp>

namespace sluice::detail {

parquet_file open_parquet(input const& file, std::vector<column_field> const& fields,
                          run_options const& options) {
  return call_with_file_name(file.name, [&] {
    auto const columns = std::make_shared<arrow_file>(file, fields, options);
    return parquet_file{columns, columns->list_row_counts()};
  });
}

std::unique_ptr<file_builder> start_parquet(std::vector<column_field> const& fields,
                                            parquet_options const& options) {
  return std::make_unique<arrow_builder>(fields, options);
}

std::vector<parquet_column> list_parquet_columns(input const& file,
                                                 std::string const& temp_directory) {
  return call_with_file_name(file.name, [&] {
    auto const metadata = pq::ReadMetaData(std::make_shared<arrow_input>(file, temp_directory));
    std::vector<parquet_column> columns;
    for (file_column const& column : list_file_columns(*metadata->schema()))
      columns.push_back(describe_column(*metadata, column));
    return columns;
  });
}

}  // namespace sluice::detail
