#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/tap/part_files.hpp>
#include <sluice/tap/remote/remote_directory_output.hpp>
#include <sluice/tap/remote/remote_file_output.hpp>
#include <sluice/tap/remote/remote_source.hpp>
#include <sluice/tap/remote/store.hpp>
#include <sluice/tap/remote_taps.hpp>
#include <sluice/tap/sink_mode_checks.hpp>
#include <sluice/tap/tap.hpp>

// The taps behind remote URIs, over the stores that the program includes.

namespace sluice::detail {

using store_factory = std::shared_ptr<remote_store> (*)(remote_uri const&);

struct store_factories {
  store_factory open_hdfs = nullptr;
  store_factory open_s3 = nullptr;
};

/// Set before `main`, by `<sluice/hdfs.hpp>` and `<sluice/s3.hpp>`.
inline store_factories installed_stores;

inline std::shared_ptr<remote_store> open_store(std::string const& uri) {
  store_factory const open =
      has_s3_protocol(uri) ? installed_stores.open_s3 : installed_stores.open_hdfs;
  if (open == nullptr) fail_taps_missing(uri);
  return open(remote_uri(uri));
}

inline void add_remote_inputs(std::string const& uri, std::vector<input>& inputs,
                              std::size_t value_depth) {
  auto const store = open_store(uri);
  for (auto const& file : list_remote_files(*store, uri, value_depth))
    inputs.push_back(make_remote_input(store, file));
}

/// It connects when it is opened, so that a long list holds no connections.
inline input reopen_remote_input(input const& listed) {
  input opened = listed;
  opened.open = [file = to_remote_file(listed)] {
    return std::make_unique<remote_reader>(open_store(file.uri), file);
  };
  return opened;
}

inline std::unique_ptr<output> open_remote_output(std::string const& uri, sink_mode mode,
                                                  output_request const& request) {
  if (uri.ends_with('/'))
    return std::make_unique<remote_directory_output>(open_store(uri), uri, mode, request);
  if (remote_uri(uri).path.empty()) fail_sink_is_directory(uri);
  return std::make_unique<remote_file_output>(open_store(uri), uri, mode, request);
}

inline std::optional<std::string> find_remote_writer(std::string const& uri) {
  auto const store = open_store(uri);
  if (uri.ends_with('/')) {
    if (store->list(uri, false).empty()) return std::nullopt;
    return store->read_job_name(format_message("{}{}", uri, success_marker));
  }
  auto const file = remote_uri(uri).path.empty() ? std::nullopt : store->find(uri);
  if (!file || file->size == 0) return std::nullopt;
  return store->read_job_name(uri);
}

/// Returns true, so that it can initialize a variable before `main`.
template <std::derived_from<remote_store> Store>
bool install_store(store_factory& factory) {
  factory = [](remote_uri const& uri_parts) -> std::shared_ptr<remote_store> {
    return std::make_shared<Store>(uri_parts);
  };
  installed_remote_taps = {add_remote_inputs, reopen_remote_input, open_remote_output,
                           find_remote_writer};
  return true;
}

}  // namespace sluice::detail
