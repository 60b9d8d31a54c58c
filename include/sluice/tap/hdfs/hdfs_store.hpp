#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/tap/hdfs/hdfs_upload.hpp>
#include <sluice/tap/hdfs/name_node.hpp>
#include <sluice/tap/hdfs/webhdfs_response.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/local/permissions.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote/concurrent_requests.hpp>
#include <sluice/tap/remote/documents.hpp>
#include <sluice/tap/remote/http.hpp>
#include <sluice/tap/remote/store.hpp>
#include <sluice/tap/uri.hpp>

namespace sluice::detail {

class hdfs_store final : public remote_store {
 public:
  explicit hdfs_store(remote_uri const& uri_parts) : cluster_(uri_parts) {}

  std::optional<remote_file> find(std::string const& uri) override {
    auto const status = cluster_.find_status(uri);
    if (!status || status->get("type", "") != "FILE") return std::nullopt;
    return to_remote_file(uri, *status);
  }

  std::vector<remote_file> list(std::string const& directory, bool includes_hidden) override {
    std::vector<remote_file> files;
    std::mutex mutex;
    for (std::vector<std::string> next{directory}; !next.empty();) {
      auto const level = std::exchange(next, {});
      send_concurrently(level.size(), [&](std::size_t i) {
        bool const exists = cluster_.list_directory(level[i], [&](document const& entry) {
          std::string const name = entry.get("pathSuffix", "");
          std::scoped_lock const lock(mutex);
          if (entry.get("type", "") != "DIRECTORY") {
            if (!name.empty()) files.push_back(to_remote_file(level[i] + name, entry));
          } else if (!name.starts_with(staging_prefix) && (includes_hidden || !is_hidden(name))) {
            next.push_back(level[i] + name + '/');
          }
        });
        if (!exists && level[i] != directory)
          fail<io_error>("cannot list {}: it has been removed since its parent was listed",
                         level[i]);
      });
    }
    return files;
  }

  /// WebHDFS has no conditional read, so the file's id is checked afterwards. A file that only
  /// grows keeps it.
  std::string read(remote_file const& file, std::uint64_t offset, std::size_t count) override {
    auto response = cluster_.send(
        {.method = "GET", .url = cluster_.get_data_node_uri(file.uri), .max_response_bytes = count},
        format_message("OPEN&offset={}&length={}", offset, count));
    if (response.status != 0) {
      auto const now = find(file.uri);
      if (!now || now->size < file.size || get_file_id(now->version) != get_file_id(file.version))
        throw file_changed(file.uri);
    }
    std::string bytes = check_webhdfs_response(std::move(response), "read", file.uri).body;
    if (bytes.size() != count)
      fail<io_error>("cannot read {}: HDFS did not return the requested byte range", file.uri);
    return bytes;
  }

  void remove(std::string const& uri) override {
    check_webhdfs_response(cluster_.send({"DELETE", uri}, "DELETE"), "remove", uri);
  }

  std::string read_job_name(std::string const& uri) override {
    auto const response = cluster_.send(
        {"GET", uri}, format_message("GETXATTRS&encoding=text&xattr.name={}", job_attribute));
    std::string value = get_subtree(parse_json_body(response), "XAttrs").get(".value", "");
    std::erase(value, '"');
    return percent_decode(value);
  }

  /// CONCAT rejects a source with larger blocks than its target's, or another erasure coding
  /// policy.
  bool can_append(std::string const& uri, std::string const& added_uri) override {
    document const target = cluster_.find_status(uri).value_or(document());
    document const source = cluster_.find_status(added_uri).value_or(document());
    return cluster_.can_concatenate_in(get_parent_directory(uri)) &&
           source.get("blockSize", std::uint64_t{0}) <= target.get("blockSize", std::uint64_t{0}) &&
           source.get("ecPolicy", "") == target.get("ecPolicy", "");
  }

  std::unique_ptr<chunked_upload> upload(std::string const& uri,
                                         upload_preconditions const& preconditions,
                                         std::string const& staging) override {
    return std::make_unique<hdfs_upload>(cluster_, uri, preconditions, staging);
  }

  bool has_directory(std::string const& directory) override {
    return cluster_.find_status(directory).value_or(document()).get("type", "") == "DIRECTORY";
  }

  void make_private_directory(std::string const& directory) override {
    cluster_.make_private_directory(directory);
  }

  void remove_directory(std::string const& directory) override {
    check_webhdfs_response(cluster_.send({"DELETE", directory}, "DELETE&recursive=true"), "remove",
                           directory);
  }

 private:
  static remote_file to_remote_file(std::string uri, document const& status) {
    return {std::move(uri), status.get<std::uint64_t>("length"), get_file_version(status)};
  }

  static std::string get_file_id(std::string const& version) {
    return version.substr(0, version.find(' '));
  }

  name_node cluster_;
};

}  // namespace sluice::detail
