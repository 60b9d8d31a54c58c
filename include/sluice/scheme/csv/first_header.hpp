#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/execution/run_options.hpp>
#include <sluice/schema/other_columns.hpp>
#include <sluice/scheme/csv/table_framing.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// The columns of the first of `inputs` that has a header, where `framing` binds the fields
/// `declared`. An input that can be read only once is replaced by one that starts again from its
/// top.
std::vector<source_column> read_first_header(std::vector<input>& inputs,
                                             std::string const& encoding,
                                             table_framing const& framing,
                                             std::span<std::string_view const> declared,
                                             run_options options);

}  // namespace sluice::detail
