#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/error.hpp>
#include <sluice/tap/remote/documents.hpp>
#include <sluice/tap/remote/http.hpp>
#include <sluice/tap/remote/retries.hpp>
#include <sluice/tap/s3/aws_settings.hpp>
#include <sluice/tap/s3/aws_signer.hpp>
#include <sluice/tap/s3/credential_cache.hpp>

namespace sluice::detail {

/// Signed requests to one bucket.
class s3_bucket {
 public:
  explicit s3_bucket(std::string const& name, aws_settings const& settings = {})
      : url_(settings.get_url(name)),
        region_(settings.region),
        credentials_(credential_cache::get_shared(settings)),
        http_(settings.ca_bundle) {}

  /// The request's `url` is a key. A copy or a completion can return status 200 with an error
  /// inside, which counts as a 503. Each attempt is signed anew, since keys and signatures expire.
  http_response send(http_request request, query_parameters const& parameters = {},
                     repeatable is_repeatable = repeatable::yes) {
    request.url = url_ + percent_encode(request.url, "/");
    if (!parameters.empty()) request.url += '?' + format_query(parameters);
    return retries_.send(is_repeatable, [&] {
      http_response response =
          http_.send(sign_request(request, credentials_->get_keys(), region_, "s3"));
      if (response.is_ok() && request.method != "GET" && parse_body(response).count("Error") != 0)
        response.status = 503;
      if (response.status == 400 && parse_body(response).get("Error.Code", "") == "RequestTimeout")
        response.status = 408;
      return response;
    });
  }

  /// A HEAD's response has no body. If it is rejected, the body is that of a GET's rejection.
  http_response send_head(std::string const& key) {
    http_response response = send({"HEAD", key});
    if (response.status < 300 || response.status >= 500 || response.status == 404) return response;
    http_response const explanation =
        http_.send(sign_request({.method = "GET",
                                 .url = url_ + percent_encode(key, "/"),
                                 .headers = {"Range: bytes=0-0"},
                                 .max_response_bytes = 1},
                                credentials_->get_keys(), region_, "s3"));
    if (explanation.status == response.status) response.body = explanation.body;
    return response;
  }

  /// Once the server has failed one of these, the others do not wait for it.
  void abort(std::string const& key, std::string const& upload) {
    if (is_unavailable_) return;
    cleanup_scope const cleanup;
    long const status = send({"DELETE", key}, {{"uploadId", upload}}).status;
    is_unavailable_ = status == 0 || status >= 500;
  }

  static document parse_body(http_response const& response) {
    return parse_document(notation::xml, response.body).value_or(document());
  }

  /// Throws unless the request has succeeded. Other parts of an error than its code and message may
  /// hold credentials.
  http_response check_response(http_response response, std::string_view action,
                               std::string const& uri) const {
    if (response.is_ok()) return response;
    if (response.status == 0) fail<io_error>("cannot {} {}: {}", action, uri, response.failure);
    document const body = parse_body(response);
    std::string const code = body.get("Error.Code", "");
    aws_keys const keys = credentials_->get_keys();
    fail<io_error>(
        "cannot {} {}: S3 responded with {} {}{}", action, uri, response.status,
        code.empty()
            ? "and no error document"
            : code + ' ' + quote_server_message(body.get("Error.Message", ""), keys.session_token),
        get_advice(response, code, keys));
  }

 private:
  [[nodiscard]] std::string get_advice(http_response const& response, std::string const& code,
                                       aws_keys const& keys) const {
    std::string const region = response.get_header("x-amz-bucket-region");
    if (!region.empty() && region != region_ && response.status <= 400)
      return ". Set AWS_REGION to the bucket's region, " + excerpt(region);
    if (response.status == 301 || code == "AuthorizationHeaderMalformed")
      return ". Set AWS_REGION to the bucket's region";
    if (response.status != 403 && code != "ExpiredToken") return "";
    if (keys.is_anonymous())
      return format_message(
          ". No credentials were found ({}): set AWS_PROFILE, or AWS_ACCESS_KEY_ID and "
          "AWS_SECRET_ACCESS_KEY",
          keys.source);
    return format_message(". Check the credentials from {}, and what they allow", keys.source);
  }

  std::string url_;
  std::string region_;
  std::shared_ptr<credential_cache> credentials_;
  http_client http_;
  retry_policy retries_;
  std::atomic<bool> is_unavailable_ = false;
};

}  // namespace sluice::detail
