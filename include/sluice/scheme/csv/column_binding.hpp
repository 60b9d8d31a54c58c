#pragma once

#include <string>
#include <vector>

#include <sluice/scheme/csv/table_layout.hpp>
#include <sluice/scheme/text/record_loop.hpp>

namespace sluice::detail {

/// Finds the column of each declared field, and the other columns, among the `names` of a header
/// that has them all. The header starts at `position` in `top`.
void bind_columns(table_layout& layout, std::vector<std::string> names, text_morsel const& top,
                  char const* position);

}  // namespace sluice::detail
