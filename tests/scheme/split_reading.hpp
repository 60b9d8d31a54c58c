#pragma once

#include <sluice/scheme/text/boundary_scan.hpp>

#include "support.hpp"

namespace testing {

struct split_tap {
  std::vector<sluice::input> splits;
  [[nodiscard]] std::vector<sluice::input> inputs() const { return splits; }
};

/// Reads a file as a cluster does: in splits, whose boundaries may come from a first scan.
std::string read_in_splits(std::string const& path, auto const& scheme, std::uint64_t split_bytes) {
  using namespace sluice;
  input const whole = detail::uri_source{{path}}.inputs()[0];
  std::uint64_t const size = whole.size.value_or(0);
  run_options const settings;
  run_context context(settings);
  auto const scan = scheme.template feed<decltype(scheme.read_schema())>({whole}, context);
  detail::input_splitter const splitter = scan.get_splitter();
  REQUIRE(splitter.can_split(whole));
  auto const narrow = [&](input_split const& split) {
    input narrowed = whole;
    narrowed.split = split;
    return narrowed;
  };
  split_tap tap;
  if (!splitter.scan_boundaries) {
    for (std::uint64_t begin = 0; begin < size; begin += split_bytes)
      tap.splits.push_back(narrow({begin, std::min(begin + split_bytes, size)}));
  } else {
    std::vector<detail::boundary_scan> scans;
    for (std::uint64_t begin = 0; begin + 2 * split_bytes < size; begin += split_bytes)
      scans.push_back(splitter.scan_boundaries(narrow({begin, begin + split_bytes})));
    for (input_split const& split : detail::chain_boundary_scans(scans, size))
      tap.splits.push_back(narrow(split));
  }
  CHECK(tap.splits.size() > 1);
  return get_output(source(tap, scheme));
}

}  // namespace testing
