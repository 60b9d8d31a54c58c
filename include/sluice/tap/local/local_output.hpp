#pragma once

#include <fcntl.h>
#include <memory>
#include <string>
#include <sys/stat.h>
#include <unistd.h>

#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/tap/local/directory_output.hpp>
#include <sluice/tap/local/file_output.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/sink_mode_checks.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri.hpp>

namespace sluice::detail {

/// Opens standard output, a directory of parts, a device or a file.
[[gnu::noinline]] inline std::unique_ptr<output> open_local_output(std::string const& uri,
                                                                   sink_mode mode,
                                                                   output_request const& request) {
  if (uri == "-") {
    return make_as<output, stream_output>(
        file_descriptor::duplicate(STDOUT_FILENO, "standard output"), request.header);
  }
  std::string const path = to_local_path(uri);
  if (uri.ends_with('/'))
    return make_as<output, directory_output>(resolve_sink_path(path), mode, request);
  if (is_stream(path)) {
    return make_as<output, stream_output>(file_descriptor::open(path, O_WRONLY | O_APPEND),
                                          request.header);
  }
  if (auto const existing = find_status(path)) {
    if (S_ISDIR(existing->st_mode)) fail_sink_is_directory(path);
    check_existing_sink(path, true, mode);
  }
  return make_as<output, file_output>(follow_links(path), mode, request);
}

}  // namespace sluice::detail
