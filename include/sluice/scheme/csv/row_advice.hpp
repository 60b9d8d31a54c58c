#pragma once

#include <string>
#include <string_view>

#include <sluice/scheme/csv/table_layout.hpp>
#include <sluice/scheme/text/record_loop.hpp>

namespace sluice::detail {

/// Names the options that would read or skip a rejected `record`, in sentences that each start with
/// ". ". An option is left out where the record shows that it would misplace values. Unless a field
/// `failed_to_convert`, the record may have the wrong width.
std::string get_row_advice(table_layout const& layout, text_morsel const& morsel,
                           std::string_view record, bool failed_to_convert);

}  // namespace sluice::detail
