#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/remote/concurrent_requests.hpp>
#include <sluice/tap/remote/documents.hpp>
#include <sluice/tap/remote/http.hpp>
#include <sluice/tap/remote/retries.hpp>
#include <sluice/tap/remote/store.hpp>
#include <sluice/tap/s3/s3_bucket.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

inline constexpr char const* job_name_header = "x-amz-meta-sluice-job";

/// The size of a part, other than the last. Cloudflare R2 requires equal sizes, so they grow only
/// after 125 GiB, to let 10,000 parts hold 5 TiB. Each is a multiple of the first.
constexpr std::uint64_t get_s3_part_bytes(std::size_t part_index) {
  constexpr std::size_t equal_part_count = 8000;
  std::size_t const doubling_count =
      part_index < equal_part_count ? 0 : (part_index - equal_part_count) / 100 + 1;
  return std::uint64_t{16} << (20 + std::min<std::size_t>(doubling_count, 8));
}

/// A multipart upload, which S3 shows only once it is completed.
class s3_upload final : public chunked_upload {
 public:
  s3_upload(s3_bucket& bucket, std::string uri, upload_preconditions preconditions)
      : bucket_(bucket),
        uri_(std::move(uri)),
        key_(remote_uri(uri_).path),
        preconditions_(std::move(preconditions)),
        id_(get_response_text(
            bucket_.send({"POST", key_, get_metadata_headers(preconditions_.attributes)},
                         {{"uploads", ""}}),
            "InitiateMultipartUploadResult.UploadId")) {}

  s3_upload(s3_upload const&) = delete;
  s3_upload& operator=(s3_upload const&) = delete;

  ~s3_upload() override {
    try {
      if (!is_complete_) bucket_.abort(key_, id_);
    } catch (...) {  // NOLINT(bugprone-empty-catch): only a lifecycle rule can remove it now.
    }
  }

  [[nodiscard]] std::uint64_t get_chunk_bytes() const override {
    return get_s3_part_bytes(etags_.size());
  }

  void add(file_descriptor const& chunk, std::uint64_t bytes) override {
    http_response response = send_part(
        {.method = "PUT", .url = key_, .file = &chunk, .file_bytes = bytes}, etags_.size());
    etags_.push_back(bucket_.check_response(std::move(response), "write", uri_).get_header("etag"));
  }

  /// The whole parts of `file`, after the bytes that complete the part in progress.
  file_range select_server_range(remote_file const& file, std::uint64_t buffered_bytes,
                                 source_use /*use*/) override {
    constexpr std::uint64_t unit = get_s3_part_bytes(0);
    std::uint64_t const begin = (unit - buffered_bytes % unit) % unit;
    if (file.size < begin) return {};
    return {begin, file.size - (file.size - begin) % unit};
  }

  /// The copies have no condition. If the file is the one that is replaced, the completion has one.
  void add(remote_file const& file, file_range range) override {
    remote_uri const origin(file.uri);
    std::string const source =
        percent_encode(format_message("/{}/{}", origin.authority, origin.path), "/");
    std::size_t const first_index = etags_.size();
    std::vector<std::uint64_t> offsets{range.begin};
    for (std::size_t index = first_index; offsets.back() < range.end; ++index)
      offsets.push_back(std::min(offsets.back() + get_s3_part_bytes(index), range.end));
    etags_.resize(first_index + offsets.size() - 1);
    send_concurrently(offsets.size() - 1, [&](std::size_t i) {
      http_request request{
          "PUT",
          key_,
          {"x-amz-copy-source: " + source,
           format_message("x-amz-copy-source-range: bytes={}-{}", offsets[i], offsets[i + 1] - 1)}};
      etags_[first_index + i] =
          get_response_text(send_part(std::move(request), first_index + i), "CopyPartResult.ETag");
    });
  }

  bool commit() override {
    document parts;
    for (std::size_t number = 1; auto const& etag : etags_) {
      document& part = parts.add_child("CompleteMultipartUpload.Part", {});
      part.put("PartNumber", std::to_string(number++));
      part.put("ETag", etag);
    }
    std::ostringstream text;
    write_xml(text, parts);
    http_request request{.method = "POST", .url = key_, .text = text.str()};
    if (preconditions_.must_be_new) request.headers.emplace_back("If-None-Match: *");
    if (preconditions_.after)
      request.headers.push_back("If-Match: " + preconditions_.after->version);
    // Sent twice, a condition would take this upload for another's.
    auto response = bucket_.send(request, {{"uploadId", id_}},
                                 request.headers.empty() ? repeatable::yes : repeatable::no);
    if (response.status == 412 || response.status == 409) return false;
    get_response_text(std::move(response), "CompleteMultipartUploadResult.ETag");
    return is_complete_ = true;
  }

 private:
  static std::vector<std::string> get_metadata_headers(file_attributes const& attributes) {
    if (attributes.job_name.empty()) return {};
    return {format_message("{}: {}", job_name_header, percent_encode(attributes.job_name))};
  }

  http_response send_part(http_request request, std::size_t part_index) {
    if (part_index >= 10'000)
      fail<io_error>("cannot write {}: an object has at most 10,000 parts. Write a directory",
                     uri_);
    return bucket_.send(std::move(request),
                        {{"partNumber", std::to_string(part_index + 1)}, {"uploadId", id_}});
  }

  std::string get_response_text(http_response response,
                                char const* path) const {  // NOLINT(*-nodiscard)
    std::string text =
        s3_bucket::parse_body(bucket_.check_response(std::move(response), "write", uri_))
            .get(path, "");
    if (text.empty()) fail<io_error>("cannot write {}: S3's response has no {}", uri_, path);
    return text;
  }

  s3_bucket& bucket_;
  std::string uri_;
  std::string key_;
  upload_preconditions preconditions_;
  std::string id_;
  std::vector<std::string> etags_;
  bool is_complete_ = false;
};

}  // namespace sluice::detail
