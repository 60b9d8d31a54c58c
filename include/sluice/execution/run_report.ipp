#pragma once

#include <sluice/execution/run_report.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice {

SLUICE_INLINE run_report& run_report::operator+=(run_report const& other) {
  records_read += other.records_read;
  rows_skipped += other.rows_skipped;
  for (std::size_t i = 0; i < skipped_by_reason.size(); ++i)
    skipped_by_reason[i] += other.skipped_by_reason[i];
  records_trapped += other.records_trapped;
  rows_trapped += other.rows_trapped;
  rows_written += other.rows_written;
  bytes_spilled += other.bytes_spilled;
  for (auto const& [name, count] : other.counters) counters[name] += count;
  return *this;
}

}  // namespace sluice
