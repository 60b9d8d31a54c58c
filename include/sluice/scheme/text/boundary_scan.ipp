#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include <sluice/execution/morsel.hpp>
#include <sluice/scheme/text/boundary_scan.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/text_file.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/text_buffer.hpp>

namespace sluice::detail {

SLUICE_INLINE boundary_scan scan_split_boundaries(text_file& file, record_loop& records) {
  boundary_scan scan;
  text_buffer storage;
  text_buffer text;
  file.split_at_any_line();
  for (morsel_id id; file.claim_morsel(id, records, storage);) {
    text_morsel const& morsel = records.morsel();
    auto const& split = morsel.origin->split;
    if (id.index == 0 && split && split->begin == 0)
      scan.lines = morsel.get_line_number(morsel.text.data()) - 1;
    auto const framing = file.framing().copy();  // Some keep state.
    for (auto& outcome : scan.from) {
      std::string_view const opening = outcome.ends_inside != 0 ? framing->opening() : "";
      if (!opening.empty() && framing->is_plain(morsel.text)) continue;
      text.clear();
      text.append(opening);
      text.append(morsel.text);
      std::size_t const whole =
          std::max(framing->get_whole_records_size(text.view()), opening.size()) - opening.size();
      if (whole != 0)
        outcome = {morsel.offset + whole, scan.lines + count_lines(morsel.text.substr(0, whole))};
      if (!morsel.text.empty()) outcome.ends_inside = whole < morsel.text.size();
    }
    scan.lines += count_lines(morsel.text);
    if (morsel.mapping != nullptr) morsel.mapping->release(morsel.text);
  }
  return scan;
}

SLUICE_INLINE std::vector<input_split> chain_boundary_scans(std::span<boundary_scan const> scans,
                                                            std::uint64_t size) {
  std::vector<input_split> splits{{0, size, 0}};
  std::uint64_t is_inside = 0;
  for (std::uint64_t lines = 0; boundary_scan const& scan : scans) {
    auto const& outcome = scan.from[is_inside];
    if (outcome.last_start != 0) {
      splits.back().end = outcome.last_start;
      splits.push_back({outcome.last_start, size, lines + outcome.lines_before_it});
    }
    is_inside = outcome.ends_inside;
    lines += scan.lines;
  }
  return splits;
}

}  // namespace sluice::detail
