#pragma once

#include <sluice/execution/run_context.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/system_limits.hpp>

namespace sluice {

SLUICE_INLINE run_context::run_context(run_options const& options)
    : options_(resolve_defaults(options)),
      memory_(options_.memory - options_.threads * morsels_per_thread * options_.piece_bytes),
      meter_(options_.on_progress),
      on_stop_(options_.stop, canceller{&termination_}) {
  detail::reserve_standard_streams();
}

SLUICE_INLINE void run_context::add_counts(run_report const& counts) {
  std::scoped_lock const lock(mutex_);
  report_ += counts;
}

SLUICE_INLINE void run_context::throw_if_cancelled() const {
  if (options_.stop.stop_requested()) throw cancelled();
}

SLUICE_INLINE run_options run_context::resolve_defaults(run_options options) {
  auto const require_range = [](char const* name, std::size_t value, std::size_t min,
                                std::size_t max) {
    if (value < min || value > max)
      detail::fail("the option {} must be from {} to {}, not {}", name, min, max, value);
  };
  require_range("threads", options.threads, 0, run_options::max_threads);
  require_range("record_limit", options.record_limit, 1, std::size_t{1} << 30);
  require_range("piece_bytes", options.piece_bytes, 1, std::size_t{1} << 30);
  if (options.memory == 0) options.memory = detail::get_usable_memory() / 2;
  require_range("memory", options.memory, 64, SIZE_MAX);
  if (options.threads == 0) options.threads = detail::get_usable_processors();
  if (options.temp.empty()) options.temp = detail::get_default_temp_directory();
  options.piece_bytes = std::min(options.piece_bytes, options.memory / 64);
  options.threads = static_cast<unsigned>(std::min<std::size_t>(
      options.threads, options.memory / (3 * morsels_per_thread * options.piece_bytes)));
  return options;
}

}  // namespace sluice
