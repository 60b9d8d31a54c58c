#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace sluice {

struct step_report {
  std::string name;
  std::uint64_t rows = 0;  ///< That reached it or, for a source, that it gave.
  /// Operators are fused into pipelines. This is the time of the pipelines that this operator is
  /// the source of.
  std::chrono::duration<double> elapsed{};
  std::uint64_t peak_memory = 0;  ///< The most bytes of the memory budget that it held.
  std::uint64_t bytes_spilled = 0;
  std::vector<std::uint64_t>
      inputs{};  ///< The indices in `run_report::steps` of those whose rows it consumes.
};

/// Why a record gave no row.
enum class skip_reason : std::uint8_t {
  blank,
  header,
  repeated_header,
  title,  ///< Above the header, or one of `dialect::skip_rows`.
  comment,
  footer,
  line_format,  ///< A `by_line` format emitted no row for it.
  statistics,   ///< The statistics of its Parquet row group or page show that a filter drops it.
};

namespace detail {

inline constexpr std::array<std::string_view, 8> skip_reason_names{
    "blank",   "header", "repeated header",        "title",
    "comment", "footer", "no row from the format", "filtered by statistics"};

/// One count for each `skip_reason`.
using skip_counts = std::array<std::uint64_t, skip_reason_names.size()>;

}  // namespace detail

/// What a finished flow did.
struct run_report {
  static constexpr std::size_t max_trap_reasons = 5;
  std::uint64_t records_read = 0;     ///< Every record of the sources, skipped ones included.
  std::uint64_t rows_skipped = 0;     ///< Records that hold no data, such as blank ones.
  std::uint64_t records_trapped = 0;  ///< Records of the sources that went to the trap.
  std::uint64_t rows_trapped = 0;     ///< Rows that went there after a grouping or a join.
  std::uint64_t rows_written = 0;
  std::uint64_t bytes_spilled = 0;
  std::map<std::string, std::int64_t, std::less<>> counters{};
  std::vector<std::string> trap_reasons{};  ///< The first few, each with its location.
  std::vector<step_report> steps{};         ///< In the order of `explain`.
  std::chrono::duration<double> elapsed{};
  /// The processor time of the work that only one thread can do at a time.
  std::chrono::duration<double> serial{};

  detail::skip_counts skipped_by_reason{};

  /// The part of `rows_skipped` that has this reason.
  [[nodiscard]] std::uint64_t get_skipped_count(skip_reason reason) const {
    return skipped_by_reason[std::to_underlying(reason)];
  }

  void count_skipped(skip_reason reason, std::uint64_t row_count = 1) {
    rows_skipped += row_count;
    skipped_by_reason[std::to_underlying(reason)] += row_count;
  }

  /// The records that were not skipped.
  [[nodiscard]] std::uint64_t get_data_record_count() const { return records_read - rows_skipped; }

  /// The records that became rows.
  [[nodiscard]] std::uint64_t rows_read() const {
    return get_data_record_count() - records_trapped;
  }

  /// Adds a worker's counts.
  run_report& operator+=(run_report const& other);
};

}  // namespace sluice
