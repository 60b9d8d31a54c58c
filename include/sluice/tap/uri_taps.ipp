#pragma once

#include <cstddef>
#include <map>
#include <sys/stat.h>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/tap/local/duplicate_inputs.hpp>
#include <sluice/tap/local/existing_output.hpp>
#include <sluice/tap/local/local_output.hpp>
#include <sluice/tap/local/local_source.hpp>
#include <sluice/tap/local/permissions.hpp>
#include <sluice/tap/part_files.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote_taps.hpp>
#include <sluice/tap/uri.hpp>
#include <sluice/tap/uri_taps.hpp>

namespace sluice::detail {

SLUICE_INLINE uri_source::uri_source(std::vector<std::string> const& source_uris)
    : uris(source_uris) {}

SLUICE_DEFAULTED uri_source::uri_source(uri_source const& other) = default;

SLUICE_DEFAULTED uri_source& uri_source::operator=(uri_source const& other) = default;

SLUICE_DEFAULTED uri_source::~uri_source() = default;

SLUICE_INLINE std::string uri_source::name() const {
  if (!uris.empty()) require_no_secret(uris[0]);
  return format_message("{}{}", uris.empty() ? "" : uris[0],
                        uris.size() > 1 ? format_message(" and {} more", uris.size() - 1) : "");
}

SLUICE_INLINE std::vector<input> uri_source::inputs() const {
  if (uris.empty()) fail<io_error>("a source needs at least one file");
  std::vector<input> listed;
  std::vector<std::size_t> repetitions;
  std::map<std::string, std::size_t> uri_counts;
  for (auto const& uri : uris) {
    if (uri == "-") {
      listed.push_back(standard_input());
    } else if (is_remote(uri)) {
      get_remote_taps(uri).add_inputs(uri, listed, value_depth);
    } else {
      add_local_inputs(to_local_path(uri), listed, value_depth);
    }
    repetitions.resize(listed.size(), uri_counts[uri]++);
  }
  remove_duplicate_inputs(listed, repetitions, value_depth);
  return listed;
}

SLUICE_INLINE std::vector<std::string> uri_source::get_paths() const {
  std::vector<std::string> paths;
  for (auto const& uri : uris) {
    if (uri != "-")
      paths.push_back(is_remote(uri) ? normalize_remote_uri(uri)
                                     : get_absolute_path(to_local_path(uri)));
  }
  return paths;
}

SLUICE_INLINE std::string uri_sink::name() const {
  require_no_secret(uri);
  return uri;
}

SLUICE_INLINE std::vector<std::string> uri_sink::get_paths() const {
  if (is_remote(uri)) return {normalize_remote_uri(uri)};
  if (uri == "-" || is_stream(to_local_path(uri))) return {};
  return {resolve_sink_path(to_local_path(uri))};
}

SLUICE_INLINE std::optional<std::string> uri_sink::find_writer() const {
  if (is_remote(uri)) return get_remote_taps(uri).find_writer(uri);
  if (get_paths().empty()) return std::nullopt;
  std::string const path = to_local_path(uri);
  auto const status = find_status(path);
  bool const is_directory = status && S_ISDIR(status->st_mode);
  if (!status || (is_directory ? !has_output_entries(path) : status->st_size == 0))
    return std::nullopt;
  return read_attribute(is_directory ? with_slash(path).append(success_marker) : path,
                        job_attribute);
}

SLUICE_INLINE std::unique_ptr<output> uri_sink::open(output_request const& request) const {
  if (!uri.ends_with('/') && (!request.partition_names.empty() || !request.suffix.empty())) {
    if (uri == "-")
      fail<io_error>(
          "standard output cannot have partitions or a suffix. Give the sink a directory, such as "
          "out/");
    fail<io_error>(
        "the sink {} must be a directory to have partitions or a suffix. End its name with /", uri);
  }
  return is_remote(uri) ? get_remote_taps(uri).open(uri, mode, request)
                        : open_local_output(uri, mode, request);
}

}  // namespace sluice::detail
