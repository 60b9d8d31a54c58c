#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <sys/stat.h>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/compression/coding.hpp>
#include <sluice/tap/remote_taps.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri.hpp>
#include <sluice/tap/uri_taps.hpp>

// Checks that keep a slip on the command line from replacing an input.

namespace sluice::detail {

inline constexpr std::string_view trap_header = "place\tline\treason\trecord\n";

/// The job that `job_main` runs.
struct job_identity {
  std::string name{};
  /// OUTPUT, if it is just the last name on the command line, and so may be meant as an input.
  std::string guarded_output{};
  /// Those that can change its result, each after a null byte.
  std::optional<std::string> arguments{};
};

/// Throws if `sink` holds data that a job called `job_name` did not write, or is read-only.
[[gnu::noinline]] inline void require_job_output(uri_sink const& sink,
                                                 std::string const& job_name) {
  auto const writer = sink.find_writer();
  if (!writer) return;
  auto const status = is_remote(sink.uri) ? std::nullopt : find_status(to_local_path(sink.uri));
  bool const is_read_only = status && (status->st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0;
  if (writer == job_name && !is_read_only) return;
  fail<io_error>(
      "{}{}, and is kept. As the last name, it is OUTPUT. If it is an input, name an OUTPUT after "
      "it; if not, write --output {}",
      sink.uri, writer == job_name ? " is read-only" : " is not marked as an output of " + job_name,
      sink.uri);
}

/// Throws if `sink` holds data that is no trap table.
[[gnu::noinline]] inline void require_trap_file(uri_sink const& sink) {
  if (!sink.find_writer()) return;
  for (input const& file : uri_source{{sink.uri}}.inputs()) {
    auto const source = decoded(file, "").open();
    std::string start(trap_header.size(), '\0');
    for (char& byte : start) source->read(&byte, 1);
    if (start != trap_header)
      fail<io_error>(
          "{} is no trap file, and is kept. Give the trap another name, or remove the file",
          file.name);
  }
}

/// Opens `sink`, unless that would replace what `job` may not.
inline std::unique_ptr<output> open_guarded(uri_sink const& sink, output_request const& request,
                                            job_identity const& job) {
  if (sink.mode != sink_mode::keep && request.is_trap) require_trap_file(sink);
  if (sink.mode != sink_mode::keep && sink.uri == job.guarded_output)
    require_job_output(sink, job.name);
  return sink.open(request);
}

}  // namespace sluice::detail
