#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/tap/hdfs/hadoop_settings.hpp>
#include <sluice/tap/hdfs/webhdfs_client.hpp>
#include <sluice/tap/hdfs/webhdfs_response.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote/documents.hpp>
#include <sluice/tap/remote/http.hpp>
#include <sluice/tap/remote/retries.hpp>
#include <sluice/tap/remote/store.hpp>

namespace sluice::detail {

/// The file system operations of one cluster.
class name_node {
 public:
  explicit name_node(remote_uri const& uri_parts, hadoop_settings const& settings = {})
      : root_(uri_parts.root), umask_(settings.get_umask()), client_(uri_parts, settings) {}

  /// A URI as a path in a URL or a parameter.
  [[nodiscard]] std::string get_url_path(std::string const& uri) const {
    return percent_encode(uri.substr(root_.size() - 1), "/=");
  }

  /// The request's `url` is a URI.
  http_response send(http_request request, std::string const& operation,
                     repeatable is_repeatable = repeatable::yes) {
    request.url = get_url_path(request.url);
    std::string excluded_data_nodes;
    return retries_.send(is_repeatable,
                         [&] { return client_.send(request, operation, excluded_data_nodes); });
  }

  std::optional<document> find_status(std::string const& uri) {
    auto response = send({"GET", uri}, "GETFILESTATUS");
    if (get_exception_name(response) == "FileNotFoundException") return std::nullopt;
    auto status = get_subtree(
        parse_json_body(check_webhdfs_response(std::move(response), "examine", uri)), "FileStatus");
    if (status.empty())
      fail<io_error>("cannot examine {}: the response is not in WebHDFS's format", uri);
    return status;
  }

  /// A name for a file or directory that is safe to send to a DataNode. Those of Hadoop 2 undo
  /// escapes twice, and would take `a%41` for `aA`, so a name that needs any goes by its id.
  std::string get_data_node_uri(std::string const& uri) {
    if (get_url_path(uri) == uri.substr(root_.size() - 1)) return uri;
    auto const status = find_status(uri);
    if (!status) throw file_changed(uri);
    return get_inode_uri(*status) + (uri.ends_with('/') ? "/" : "");
  }

  /// Calls `visit` with the status of each entry. Returns false if `directory` does not exist.
  bool list_directory(std::string const& directory, function_ref<void(document const&)> visit) {
    http_response response = send_first_listing(directory);
    if (get_exception_name(response) == "FileNotFoundException") return false;
    for (std::string last_name;;) {
      document const body =
          parse_json_body(check_webhdfs_response(std::move(response), "list", directory));
      auto const entries = body.get_child("DirectoryListing.partialListing", body)
                               .get_child_optional("FileStatuses.FileStatus");
      if (!entries)
        fail<io_error>("cannot list {}: the response is not in WebHDFS's format", directory);
      std::string const previous_name = last_name;
      for (auto const& [unnamed, entry] : *entries) {
        visit(entry);
        last_name = entry.get("pathSuffix", "");
      }
      if (body.get("DirectoryListing.remainingEntries", "0") == "0") return true;
      if (last_name == previous_name)
        fail<io_error>("cannot list {}: a page has no new entries, and is not the last", directory);
      response =
          send({"GET", directory}, "LISTSTATUS_BATCH&startafter=" + percent_encode(last_name));
    }
  }

  /// Creates or replaces a file with the first `bytes` of `content`.
  http_response create(std::string const& uri, file_descriptor const& content,
                       std::uint64_t bytes) {
    return send({.method = "PUT",
                 .url = get_data_node_uri(get_parent_directory(uri)) + get_file_name(uri),
                 .file = &content,
                 .file_bytes = bytes},
                "CREATE&overwrite=true" + format_permission(0666));
  }

  /// Adds the first `bytes` of `content` to a file of `old_size` bytes that has no other writer. A
  /// failed APPEND may have added some, so each attempt goes on from the file's length.
  http_response append(std::string const& uri, std::uint64_t old_size,
                       file_descriptor const& content, std::uint64_t bytes) {
    std::string const path = get_url_path(get_data_node_uri(uri));
    std::string excluded_data_nodes;
    auto const count_added_bytes = [&] {
      std::uint64_t const size =
          find_status(uri).value_or(document()).get("length", std::uint64_t{0});
      if (size < old_size || size > old_size + bytes)
        fail<io_error>("cannot append {} bytes to {}: its length was {}, and is {}", bytes, uri,
                       old_size, size);
      return size - old_size;
    };
    return retries_.send(repeatable::yes, [&] {
      std::uint64_t const offset = count_added_bytes();
      http_response response = client_.send({.method = "POST",
                                             .url = path,
                                             .file = &content,
                                             .file_offset = offset,
                                             .file_bytes = bytes - offset},
                                            "APPEND", excluded_data_nodes);
      if (response.is_ok() && count_added_bytes() != bytes)
        fail<io_error>("cannot append to {}: HDFS has not stored all {} bytes", uri, bytes);
      return response;
    });
  }

  /// Creates any missing parents too.
  void make_directory(std::string const& uri) {
    check_webhdfs_response(send({"PUT", uri}, "MKDIRS" + format_permission(0777)), "create", uri);
  }

  /// MKDIRS would give any missing parents the same permissions.
  void make_private_directory(std::string const& uri) {
    make_directory(get_parent_directory(without_slash(uri)));
    check_webhdfs_response(send({"PUT", uri}, "MKDIRS&permission=700"), "create", uri);
  }

  /// Replaces any file at `to`.
  void rename(std::string const& from, std::string const& to) {
    check_webhdfs_response(send_rename(from, to, overwrite), "write", to);
  }

  /// Returns false if something is at `to`. A plain RENAME gives no reason for failing but `false`.
  bool rename_if_new(std::string const& from, std::string const& to) {
    if (parse_json_body(check_webhdfs_response(send_rename(from, to, ""), "write", to))
            .get("boolean", false))
      return true;
    if (!find_status(to)) fail<io_error>("cannot write {}: HDFS did not rename {}", to, from);
    return false;
  }

  /// Returns false if `to` is no longer the file that had this status. It is atomic.
  bool rename_if_same(std::string const& from, std::string const& to, document const& status) {
    auto response = send_rename(from, get_inode_uri(status), overwrite);
    if (get_exception_name(response) == "FileNotFoundException") return false;
    check_webhdfs_response(std::move(response), "write", to);
    return true;
  }

  /// CONCAT is rejected in an encryption zone. It also splits its sources at each comma, escaped or
  /// not, and takes no inode paths.
  bool can_concatenate_in(std::string const& directory) {
    return !directory.contains(',') &&
           !find_status(directory).value_or(document()).get("encBit", false);
  }

  /// Moves files to the end of another in their directory, atomically.
  void concatenate(std::string const& target, std::span<std::string const> sources) {
    std::string list;
    for (auto const& source : sources) list += (list.empty() ? "" : ",") + get_url_path(source);
    check_webhdfs_response(send({"POST", target}, "CONCAT&sources=" + list, repeatable::no),
                           "write", target);
  }

 private:
  static constexpr char const* overwrite = "&renameoptions=OVERWRITE";

  [[nodiscard]] std::string get_inode_uri(document const& status) const {
    return format_message("{}.reserved/.inodes/{}", root_, status.get("fileId", ""));
  }

  /// The first page, or the whole directory on a server before Hadoop 2.8, which has no pages.
  http_response send_first_listing(std::string const& directory) {
    if (supports_paging_) {
      http_response response = send({"GET", directory}, "LISTSTATUS_BATCH");
      if (response.status != 400) return response;
      supports_paging_ = false;
    }
    return send({"GET", directory}, "LISTSTATUS");
  }

  http_response send_rename(std::string const& from, std::string const& to, char const* options) {
    return send({"PUT", from}, "RENAME&destination=" + get_url_path(to) + options, repeatable::no);
  }

  /// Hadoop 3 takes `unmaskedpermission` in place of `permission` under a default ACL.
  [[nodiscard]] std::string format_permission(unsigned mode) const {
    return format_message("&permission={:o}&unmaskedpermission={:o}", mode & ~umask_, mode);
  }

  std::string root_;
  unsigned umask_;
  webhdfs_client client_;
  retry_policy retries_;
  std::atomic<bool> supports_paging_ = true;
};

}  // namespace sluice::detail
