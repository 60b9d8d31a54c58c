#pragma once

#include <sluice/scheme/csv/leading_rows.hpp>
#include <sluice/scheme/csv/table_layout.hpp>
#include <sluice/scheme/text/record_loop.hpp>

namespace sluice::detail {

/// Completes `layout` with what the first `rows` of `body` show: trailing separators, line ends,
/// and notes. It reads just one row if that is regular, so that a slow pipe is not waited for.
void learn_from_first_rows(table_layout& layout, leading_rows& rows, text_morsel const& body);

}  // namespace sluice::detail
