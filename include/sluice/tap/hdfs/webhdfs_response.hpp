#pragma once

#include <string>
#include <string_view>

#include <sluice/support/error.hpp>
#include <sluice/tap/remote/documents.hpp>
#include <sluice/tap/remote/http_messages.hpp>

namespace sluice::detail {

inline document parse_json_body(http_response const& response) {
  return parse_document(notation::json, response.body).value_or(document());
}

inline std::string get_exception_name(http_response const& response) {
  return response.is_ok() ? "" : parse_json_body(response).get("RemoteException.exception", "");
}

/// Whether the server has thrown the exception `name`. One that is thrown while a token is verified
/// is named only in the message of a `SecurityException`.
inline bool has_exception(http_response const& response, std::string_view name) {
  std::string const thrown = get_exception_name(response);
  return thrown == name ||
         (thrown == "SecurityException" &&
          parse_json_body(response).get("RemoteException.message", "").contains(name));
}

/// Throws unless the request has succeeded.
inline http_response check_webhdfs_response(http_response response, std::string_view action,
                                            std::string const& uri) {
  if (response.is_ok()) return response;
  if (response.status == 0) fail<io_error>("cannot {} {}: {}", action, uri, response.failure);
  if (response.status == 401)
    fail<io_error>(
        "cannot {} {}: HDFS requires authentication. Run kinit, or set HADOOP_TOKEN_FILE_LOCATION "
        "to a file with a delegation token for this cluster",
        action, uri);
  fail<io_error>(
      "cannot {} {}: HDFS responded with {} {} {}", action, uri, response.status,
      get_exception_name(response),
      quote_server_message(parse_json_body(response).get("RemoteException.message", "")));
}

/// The `version` of a `remote_file`, which starts with the file's ID.
inline std::string get_file_version(document const& status) {
  return format_message("{} {} {}", status.get("fileId", ""), status.get("modificationTime", ""),
                        status.get("length", ""));
}

}  // namespace sluice::detail
