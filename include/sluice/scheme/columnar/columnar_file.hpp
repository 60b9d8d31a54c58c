#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include <sluice/scheme/columnar/column_batch.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/tap/tap.hpp>

// What a columnar format gives its scan.
namespace sluice::detail {

/// One worker's position in one column of a row group.
class column_cursor {
 public:
  column_cursor() = default;
  column_cursor(column_cursor const&) = delete;
  column_cursor& operator=(column_cursor const&) = delete;
  virtual ~column_cursor() = default;

  /// Moves forward to `row`. Returns how many rows one `read` can give there, which is at least 1.
  virtual std::size_t seek(std::uint64_t row) = 0;

  /// Reads the rows from that of the last `seek`. `row_count` is at most `max_column_batch_rows`.
  virtual void read(std::size_t row_count, column_batch& batch) = 0;
};

/// The statistics of consecutive rows of a column. The defaults state nothing.
struct column_zone {
  std::uint64_t end_row = UINT64_MAX;  ///< In the row group.
  bool may_have_nulls = true;
  bool may_have_values = true;
  /// Every value but NaN is then in [`min`, `max`], which are stored as in a `column_batch`.
  bool has_bounds = false;
  std::array<char, 16> min{};
  std::array<char, 16> max{};
};

enum class zone_extent : std::uint8_t { row_group, page };

/// Any thread may call its functions. `field` is an index among the declared fields.
class columnar_file {
 public:
  columnar_file() = default;
  columnar_file(columnar_file const&) = delete;
  columnar_file& operator=(columnar_file const&) = delete;
  virtual ~columnar_file() = default;

  [[nodiscard]] virtual std::unique_ptr<column_cursor> open_column(std::size_t group,
                                                                   std::size_t field) const = 0;

  /// Zones that cover the row group, in order. Their text is copied into `text`.
  virtual std::vector<column_zone> read_zones(std::size_t /*group*/, std::size_t /*field*/,
                                              zone_extent /*extent*/, arena& /*text*/) const {
    return std::vector<column_zone>(1);
  }
};

struct row_range {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Some rows of one row group.
struct columnar_morsel {
  input const* origin = nullptr;
  std::shared_ptr<columnar_file const> file{};
  std::size_t group = 0;
  std::uint64_t rows_before_group = 0;
  row_range rows{};
  std::uint64_t input_bytes = 0;  ///< Its share of the file, for the progress meter.
};

}  // namespace sluice::detail
