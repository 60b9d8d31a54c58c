#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <optional>
#include <pwd.h>
#include <string>
#include <unistd.h>
#include <utility>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/tap/hdfs/hadoop_settings.hpp>
#include <sluice/tap/hdfs/host_addresses.hpp>
#include <sluice/tap/hdfs/token_file.hpp>
#include <sluice/tap/hdfs/webhdfs_response.hpp>
#include <sluice/tap/remote/environment.hpp>
#include <sluice/tap/remote/http.hpp>
#include <sluice/tap/remote/retries.hpp>
#include <sluice/tap/remote/store.hpp>

namespace sluice::detail {

/// Takes requests to a cluster's active NameNode, and on to a DataNode. It gives only a user name
/// until the cluster asks for authentication. Any thread may call it.
class webhdfs_client {
 public:
  webhdfs_client(remote_uri const& uri_parts, hadoop_settings const& settings)
      : authority_(settings.get_authority(uri_parts)), servers_(settings.get_servers(uri_parts)) {}

  webhdfs_client(webhdfs_client const&) = delete;
  webhdfs_client& operator=(webhdfs_client const&) = delete;

  ~webhdfs_client() {
    if (identity_.token.empty() || identity_.token == file_token_) return;
    try {
      cleanup_scope const cleanup;
      send_as({.uses_spnego = true}, servers_[active_index_], {"PUT", "/"},
              "CANCELDELEGATIONTOKEN&token=" + percent_encode(identity_.token));
    } catch (...) {  // NOLINT(bugprone-empty-catch): the token expires by itself.
    }
  }

  /// Makes one attempt. The request's `url` is an encoded path, and its body goes only to the
  /// DataNode. `excluded_data_nodes` starts empty, and carries those that fail to the next attempt.
  http_response send(http_request request, std::string const& operation,
                     std::string& excluded_data_nodes) {
    http_response response;
    if (!excluded_data_nodes.empty())
      response = send_to_active(request, operation + "&excludedatanodes=" + excluded_data_nodes);
    // The NameNode fails if no other DataNode has the block, and those excluded may have recovered.
    if (response.status != 307) response = send_to_active(request, operation);
    if (response.status != 307) return response;

    request.url = response.redirect;
    request.headers.emplace_back("Content-Type: application/octet-stream");
    identity const caller = get_identity();
    request.uses_spnego = caller.uses_spnego;
    response = send_request(request, caller);
    if (is_data_node_failure(response))
      exclude_data_node(request.url, response, excluded_data_nodes);
    return response;
  }

 private:
  /// With neither a token nor SPNEGO, it is the user's name.
  struct identity {
    std::string token{};
    bool uses_spnego = false;

    bool operator==(identity const&) const = default;
  };

  static std::string get_user_name() {
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 4096> storage{};
    ::getpwuid_r(::geteuid(), &entry, storage.data(), storage.size(), &found);
    return find_environment_variable("HADOOP_USER_NAME")
        .value_or(found != nullptr ? entry.pw_name : "");
  }

  static bool is_data_node_failure(http_response const& response) {
    return response.status == 0 || response.status >= 500;
  }

  /// The NameNode looks an entry up by IP address. A port would have to be that of block transfers,
  /// which the redirect does not give.
  static void exclude_data_node(std::string const& url, http_response& response,
                                std::string& excluded_data_nodes) {
    for (std::string const& address : resolve_host(get_host(url_parts(url).authority))) {
      if ((',' + excluded_data_nodes + ',').contains(',' + address + ',')) continue;
      excluded_data_nodes += (excluded_data_nodes.empty() ? "" : ",") + address;
      response.is_server_unknown = false;  // The next attempt may go to another DataNode.
    }
  }

  /// An error that asks for another attempt, or for another NameNode, becomes a 503.
  http_response send_request(http_request const& request, identity const& caller) {
    http_response response = http_.send(request);
    if (response.status < 400) return response;
    redact_secret(response.body, caller.token);
    for (char const* const name :
         {"StandbyException", "ObserverRetryOnActiveException", "RetriableException",
          "AlreadyBeingCreatedException", "RecoveryInProgressException"}) {
      if (has_exception(response, name)) response.status = 503;
    }
    return response;
  }

  /// On a connection that is kept, Hadoop 2 stalls each response for a delayed ACK.
  http_response send_as(identity const& caller, std::string const& server,
                        http_request const& request, std::string const& operation) {
    std::string url = format_message("{}/webhdfs/v1{}?op={}", server, request.url, operation);
    if (!caller.token.empty()) {
      url += "&delegation=" + percent_encode(caller.token);
    } else if (!caller.uses_spnego && !user_name_.empty()) {
      url += "&user.name=" + percent_encode(user_name_);
    }
    return send_request({.method = request.method,
                         .url = std::move(url),
                         .headers = {"Connection: close"},
                         .uses_spnego = caller.uses_spnego},
                        caller);
  }

  identity get_identity() {
    std::scoped_lock const lock(mutex_);
    return identity_;
  }

  /// Replaces the identity `rejected` with a new token from the file, or else with one from
  /// `server`. Under plain SPNEGO, the NameNode would issue a token for each range that is read.
  /// Returns the response if that request fails.
  std::optional<http_response> renew_identity(identity const& rejected, std::string const& server) {
    std::scoped_lock const lock(mutex_);
    if (identity_ != rejected) return std::nullopt;
    if (std::string token = find_delegation_token(authority_);
        !token.empty() && token != file_token_) {
      file_token_ = token;
      identity_ = {std::move(token)};
      return std::nullopt;
    }
    http_response response =
        send_as({.uses_spnego = true}, server, {"GET", "/"}, "GETDELEGATIONTOKEN");
    if (!response.is_ok()) return response;
    std::string const token = parse_json_body(response).get("Token.urlString", "");
    identity_ = {token, token.empty()};  // A gateway may issue no tokens.
    return std::nullopt;
  }

  http_response send_authenticated(std::string const& server, http_request const& request,
                                   std::string const& operation) {
    // The user's name, the file's token, and the server's token.
    constexpr int max_identity_count = 3;
    for (int identity_count = 1;; ++identity_count) {
      identity const caller = get_identity();
      http_response response = send_as(caller, server, request, operation);
      bool const is_rejected = response.status == 401 ||
                               (response.status != 503 && has_exception(response, "InvalidToken"));
      if (!is_rejected || identity_count == max_identity_count) return response;
      auto failure = renew_identity(caller, server);
      if (!failure) continue;
      failure->was_sent = false;  // The server has not acted on `request`.
      // If there is no Kerberos ticket, the first rejection says more.
      return failure->status == 401 || failure->is_failure_permanent ? response : *failure;
    }
  }

  /// Tries each NameNode in turn, from the one that was active last.
  http_response send_to_active(http_request const& request, std::string const& operation) {
    std::size_t const first_index = active_index_;
    http_response failure;
    for (std::size_t count = 0; count < servers_.size(); ++count) {
      std::size_t const index = (first_index + count) % servers_.size();
      http_response response = send_authenticated(servers_[index], request, operation);
      if (response.status != 503 && response.status != 0) {
        active_index_ = index;
        return response;
      }
      // Only the caller knows whether a request that may have had an effect can be repeated.
      if (response.status == 0 && response.was_sent && request.method != "GET") {
        active_index_ = (index + 1) % servers_.size();
        return response;
      }
      // One NameNode that exists is enough to wait for a failover.
      if (count == 0 || !response.is_server_unknown) failure = std::move(response);
    }
    return failure;
  }

  std::string authority_;
  std::vector<std::string> servers_;
  std::string user_name_ = get_user_name();
  std::atomic<std::size_t> active_index_ = 0;
  http_client http_;

  std::mutex mutex_;
  identity identity_;
  std::string file_token_;  ///< The last that was taken from the file.
};

}  // namespace sluice::detail
