#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <sluice/scheme/input_splitter.hpp>
#include <sluice/tap/tap.hpp>

// A cluster's tasks read splits of a file. Where a line end may lie inside a record, a first stage
// scans each split from both states that it may start in, and the results are then chained from the
// start of the file.

namespace sluice::detail {

class text_file;
class record_loop;

boundary_scan scan_split_boundaries(text_file& file, record_loop& records);

/// Splits that start with records, given the boundary scans of all of a file's nominal splits but
/// the last.
std::vector<input_split> chain_boundary_scans(std::span<boundary_scan const> scans,
                                              std::uint64_t size);

}  // namespace sluice::detail
