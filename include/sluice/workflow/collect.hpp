#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <sluice/support/memory_block.hpp>
#include <sluice/workflow/result_rows.hpp>
#include <sluice/workflow/row_collector.hpp>

namespace sluice {

/// Runs a pipe that has a source, in this process, and returns its rows in a `std::vector`. Their
/// text is `std::string`, so each row owns all of its values.
///
/// `collect<Order>(pipe)` fills a struct or a tuple instead: by name if its members have names, and
/// otherwise by position.
template <detail::result_element Element = void, pipe_part Pipe>
auto collect([[maybe_unused]] Pipe const& pipe, [[maybe_unused]] run_options const& options = {}) {
  using schema = detail::result_schema<Element, Pipe>;
  if constexpr (detail::is_schema<schema>) {
    detail::row_collector collector;
    std::size_t const row_count =
        collector.run(detail::plan_results<schema>(pipe, collector), options);
    std::vector<detail::element_or_row<Element, schema>> result;
    result.reserve(row_count);
    detail::prefer_huge_pages(result.data(), row_count * sizeof(result[0]));
    result.resize(row_count);
    collector.read_blocks([&](std::size_t first_index, std::size_t count, char const* bytes) {
      for (auto& each : std::span(result).subspan(first_index, count))
        detail::read_element(schema{}, bytes, each);
    });
    return result;
  } else {
    detail::report_error<schema>();
    return std::vector<detail::element_or_row<Element, columns<>>>{};
  }
}

}  // namespace sluice
