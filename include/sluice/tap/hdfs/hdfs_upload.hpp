#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/hdfs/name_node.hpp>
#include <sluice/tap/hdfs/webhdfs_response.hpp>
#include <sluice/tap/hidden_names.hpp>
#include <sluice/tap/local/permissions.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote/documents.hpp>
#include <sluice/tap/remote/http.hpp>
#include <sluice/tap/remote/store.hpp>
#include <sluice/tap/sink_mode_checks.hpp>

namespace sluice::detail {

/// Each chunk is a file of its own, which can simply be sent again, and the NameNode joins them.
/// Where it cannot, the chunks are appended to the first.
class hdfs_upload final : public chunked_upload {
 public:
  hdfs_upload(name_node& cluster, std::string uri, upload_preconditions preconditions,
              std::string const& staging)
      : cluster_(cluster),
        uri_(std::move(uri)),
        preconditions_(std::move(preconditions)),
        prefix_(make_staging_name(staging) + '-') {}

  [[nodiscard]] std::uint64_t get_chunk_bytes() const override { return 128 << 20; }

  void add(file_descriptor const& chunk, std::uint64_t bytes) override {
    check_webhdfs_response(chunks_.empty() || can_concatenate()
                               ? cluster_.create(add_chunk_name(), chunk, bytes)
                               : cluster_.append(chunks_[0], size_, chunk, bytes),
                           "write", uri_);
    size_ += bytes;
  }

  file_range select_server_range(remote_file const& file, std::uint64_t buffered_bytes,
                                 source_use use) override {
    bool const is_first = chunks_.empty() && buffered_bytes == 0;
    return {0, use == source_use::move && (is_first || can_concatenate()) ? file.size : 0};
  }

  void add(remote_file const& file, file_range /*range*/) override {
    cluster_.rename(file.uri, add_chunk_name());
    size_ += file.size;
  }

  bool commit() override {
    constexpr std::size_t max_paths_per_request = 16;
    for (auto rest = std::span(chunks_).subspan(1); !rest.empty();
         rest = rest.subspan(std::min(rest.size(), max_paths_per_request))) {
      cluster_.concatenate(chunks_[0], rest.first(std::min(rest.size(), max_paths_per_request)));
    }
    auto const old = cluster_.find_status(uri_);
    if (old && old->get("type", "") == "DIRECTORY")
      fail_sink_is_directory(uri_);  // RENAME would move the file into it.
    if (old && preconditions_.must_be_new) return false;
    if (old) keep_permissions(*old);
    apply_attributes();
    if (preconditions_.is_appended) return append();
    if (!old) cluster_.make_directory(get_parent_directory(uri_));
    // Another job may have changed the file since, so the rename itself must enforce the
    // preconditions.
    if (preconditions_.after)
      return old && get_file_version(*old) == preconditions_.after->version &&
             cluster_.rename_if_same(chunks_[0], uri_, *old);
    if (preconditions_.must_be_new) return cluster_.rename_if_new(chunks_[0], uri_);
    cluster_.rename(chunks_[0], uri_);
    return true;
  }

 private:
  std::string const& add_chunk_name() {
    return chunks_.emplace_back(format_message("{}{}", prefix_, chunks_.size()));
  }

  bool can_concatenate() {
    if (!can_concatenate_)
      can_concatenate_ = cluster_.can_concatenate_in(get_parent_directory(prefix_));
    return *can_concatenate_;
  }

  /// A cluster may have extended attributes turned off, and the file is then left unmarked.
  void apply_attributes() {
    auto const& [job_name, is_private] = preconditions_.attributes;
    if (is_private)
      check_webhdfs_response(cluster_.send({"PUT", chunks_[0]}, "SETPERMISSION&permission=600"),
                             "write", uri_);
    if (job_name.empty()) return;
    cluster_.send(
        {"PUT", chunks_[0]},
        format_message("SETXATTR&flag=CREATE&xattr.name={}&xattr.value={}", job_attribute,
                       percent_encode(format_message("\"{}\"", percent_encode(job_name)))));
  }

  /// As for local files, rights of a group that cannot be kept are not handed to ours.
  void keep_permissions(document const& old) {
    std::string permission = old.get("permission", "");
    permission.insert(0, 3 - std::min<std::size_t>(permission.size(), 3), '0');
    if (!cluster_
             .send({"PUT", chunks_[0]}, "SETOWNER&group=" + percent_encode(old.get("group", "")))
             .is_ok()) {
      permission[permission.size() - 2] = permission.back();
    }
    check_webhdfs_response(
        cluster_.send({"PUT", chunks_[0]}, "SETPERMISSION&permission=" + permission), "write",
        uri_);
  }

  /// Jobs that race both survive, since each is added atomically.
  bool append() {
    if (size_ == 0) return true;
    std::array const sibling{make_staging_name(get_parent_directory(uri_))};
    cluster_.rename(chunks_[0], sibling[0]);
    try {
      cluster_.concatenate(uri_, sibling);
    } catch (io_error const&) {
      cluster_.send({"DELETE", sibling[0]}, "DELETE");  // It has left the staging directory.
      throw;
    }
    return true;
  }

  name_node& cluster_;
  std::string uri_;
  upload_preconditions preconditions_;
  std::string prefix_;
  std::vector<std::string> chunks_;
  std::uint64_t size_ = 0;
  std::optional<bool> can_concatenate_;
};

}  // namespace sluice::detail
