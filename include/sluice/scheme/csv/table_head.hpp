#pragma once

#include <optional>

#include <sluice/scheme/csv/table_layout.hpp>
#include <sluice/scheme/text/framing.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/scanner.hpp>

namespace sluice::detail {

/// Reads what precedes the first row of a delimited file, and completes `layout` from that and the
/// first rows. Returns nothing, and leaves `layout` as it was, if it needs more text than `top`.
std::optional<file_head> read_table_head(table_layout& layout, text_morsel const& top, bool is_all,
                                         scanner const& model);

}  // namespace sluice::detail
