#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/tap/remote/documents.hpp>
#include <sluice/tap/remote/store.hpp>
#include <sluice/tap/s3/s3_bucket.hpp>
#include <sluice/tap/s3/s3_upload.hpp>
#include <sluice/tap/uri.hpp>

namespace sluice::detail {

class s3_store final : public remote_store {
 public:
  explicit s3_store(remote_uri const& uri_parts)
      : root_(uri_parts.root), bucket_(uri_parts.authority) {}

  std::optional<remote_file> find(std::string const& uri) override {
    auto response = bucket_.send_head(get_key(uri));
    if (response.status == 404) return std::nullopt;
    response = bucket_.check_response(std::move(response), "examine", uri);
    return remote_file{uri, response.length, response.get_header("etag")};
  }

  /// A page may be empty and yet not be the last. Keys come encoded, since XML cannot hold every
  /// byte.
  std::vector<remote_file> list(std::string const& directory, bool /*includes_hidden*/) override {
    std::vector<remote_file> files;
    query_parameters query{
        {"encoding-type", "url"}, {"list-type", "2"}, {"prefix", get_key(directory)}};
    for (;;) {
      document const page = get_subtree(s3_bucket::parse_body(bucket_.check_response(
                                            bucket_.send({"GET", ""}, query), "list", directory)),
                                        "ListBucketResult");
      for (auto const& [name, entry] : page) {
        if (name != "Contents") continue;
        std::string key = entry.get("Key", "");
        if (page.get("EncodingType", "") == "url") {
          std::replace(key.begin(), key.end(), '+', ' ');
          key = percent_decode(key);
        }
        // Consoles mark a directory with an empty object.
        if (!key.ends_with('/'))
          files.push_back({root_ + key, entry.get<std::uint64_t>("Size"), entry.get("ETag", "")});
      }
      if (page.get("IsTruncated", "") == "false") return files;
      std::string const next = page.get("NextContinuationToken", "");
      if (next.empty() || std::exchange(query["continuation-token"], next) == next) {
        fail<io_error>(
            "cannot list {}: S3's response is not the last page, and has no new continuation token",
            directory);
      }
    }
  }

  std::string read(remote_file const& file, std::uint64_t offset, std::size_t count) override {
    auto response =
        bucket_.send({.method = "GET",
                      .url = get_key(file.uri),
                      .headers = {format_message("Range: bytes={}-{}", offset, offset + count - 1),
                                  "If-Match: " + file.version},
                      .max_response_bytes = count});
    if (response.status == 412) throw file_changed(file.uri);
    std::string bytes = bucket_.check_response(std::move(response), "read", file.uri).body;
    if (bytes.size() != count)
      fail<io_error>("cannot read {}: S3 did not return the requested byte range", file.uri);
    return bytes;
  }

  void remove(std::string const& uri) override {
    bucket_.check_response(bucket_.send({"DELETE", get_key(uri)}), "remove", uri);
  }

  std::string read_job_name(std::string const& uri) override {
    return percent_decode(bucket_.send({"HEAD", get_key(uri)}).get_header(job_name_header));
  }

  bool can_append(std::string const& /*uri*/, std::string const& /*added_uri*/) override {
    return false;
  }

  std::unique_ptr<chunked_upload> upload(std::string const& uri,
                                         upload_preconditions const& preconditions,
                                         std::string const& /*staging*/) override {
    return std::make_unique<s3_upload>(bucket_, uri, preconditions);
  }

  bool has_directory(std::string const& /*directory*/) override { return false; }
  void make_private_directory(std::string const& /*directory*/) override {}

  void remove_directory(std::string const& directory) override {
    for (auto const& file : list(directory, true)) remove(file.uri);
  }

 private:
  [[nodiscard]] std::string get_key(std::string const& uri) const {
    return uri.substr(root_.size());
  }

  std::string root_;
  s3_bucket bucket_;
};

}  // namespace sluice::detail
