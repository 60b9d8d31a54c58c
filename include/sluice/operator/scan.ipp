#pragma once

#include <algorithm>
#include <utility>

#include <sluice/execution/executor.hpp>
#include <sluice/operator/scan.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE file_scan::file_scan(operator_node& node, any_source_tap source_tap)
    : physical_pipeline(node), tap(source_tap) {}

SLUICE_DEFAULTED file_scan::~file_scan() = default;

SLUICE_INLINE void file_scan::set_inputs(std::vector<input> listed, run_context& run) {
  worker_context context{run};
  for (input& each : listed) {
    if (!selector || selector->select(each, context)) inputs.push_back(std::move(each));
  }
  source.input_bytes = get_total_bytes(inputs);
  source.may_block = std::any_of(inputs.begin(), inputs.end(),
                                 [](input const& each) { return each.is_once_only; });
}

SLUICE_INLINE void file_scan::execute(run_context& run) {
  run.meter().begin(source.name, get_total_bytes(inputs), true);
  open(run, [&](opened_source const& opened) {
    run_workers(*this, run, opened.max_workers, opened.make_worker);
  });
}

SLUICE_INLINE void file_scan::with_splitter(run_context& run,
                                            function_ref<void(input_splitter const&)> use) {
  open(run, [&](opened_source const& opened) { use(opened.get_splitter()); });
}

}  // namespace sluice::detail
