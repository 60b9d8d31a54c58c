#pragma once

#include <utility>

#include <sluice/execution/worker_context.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice {

SLUICE_INLINE std::int64_t& worker_context::counter(std::string const& name) {
  return counts.counters[name];
}

SLUICE_INLINE void worker_context::handle_row_error(trapped_record record,
                                                    std::size_t first_buffering) {
  row_error cause = error_slot.take();
  for (std::size_t i = first_buffering; i < buffering_operators.size(); ++i)
    buffering_operators[i]->flush_rows();
  if (cause.has_error()) trap_or_fail(std::move(record), cause);
  if (cause.is_stop_requested()) throw detail::pipeline_stopped{};
}

SLUICE_INLINE void worker_context::handle_row_error(char const* origin, detail::erased_row fields,
                                                    std::size_t first_buffering) {
  handle_row_error(run.get_trap() == nullptr
                       ? trapped_record{detail::format_message(
                             "{}, in the row {}", origin, detail::describe_fields(fields, true))}
                       : trapped_record{origin, 0, {}, detail::describe_fields(fields, false)},
                   first_buffering);
}

SLUICE_INLINE void worker_context::finish_operator(detail::operator_node& node) {
  node.is_finished = true;
  if (source->has_active_consumer()) return;
  run.termination().stop_at(morsel);
  error_slot.request_stop();
}

SLUICE_INLINE void worker_context::trap_or_fail(trapped_record record, row_error& cause) {
  if (run.get_trap() == nullptr) cause.set_fatal();
  if (deferrer != nullptr && (defers_fatal_errors || !cause.is_fatal())) {
    deferrer->defer(morsel, record, cause);
    if (!cause.is_fatal()) return;
    run.termination().stop_at(morsel);
    throw detail::pipeline_stopped{};
  }
  if (cause.is_fatal()) {
    try {
      cause.raise();
    } catch (...) {
      detail::rethrow_at(record.get_location(), {record.line == 0 ? "" : record.origin, record.line,
                                                 std::string(cause.get_field())});
    }
  }
  ++(record.line == 0 ? counts.rows_trapped : counts.records_trapped);
  record.reason = cause.get_reason();
  if (trapped.empty()) trapped_bytes = 0;
  trapped_bytes +=
      sizeof record + record.origin.size() + record.reason.size() + record.record.size();
  trapped.push_back(std::move(record));
  if (trapped_bytes > run.options().piece_bytes) run.get_trap()->consume(morsel, trapped, false);
}

}  // namespace sluice
