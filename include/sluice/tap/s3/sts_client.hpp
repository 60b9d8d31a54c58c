#pragma once

#include <aws/common/date_time.h>
#include <chrono>
#include <string>
#include <unistd.h>
#include <utility>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/remote/documents.hpp>
#include <sluice/tap/remote/http.hpp>
#include <sluice/tap/remote/retries.hpp>
#include <sluice/tap/s3/aws_providers.hpp>
#include <sluice/tap/s3/aws_settings.hpp>
#include <sluice/tap/s3/aws_signer.hpp>

namespace sluice::detail {

struct aws_role {
  std::string arn;
  std::string session_name;  ///< Empty for a default.
  std::string source;        ///< For messages: the setting that names the role.
};

/// Assumes a role, over libcurl. The STS providers of aws-c-auth take a configured endpoint URL for
/// a host name and always connect to its port 443, so they fail wherever `AWS_ENDPOINT_URL` is set.
class sts_client {
 public:
  sts_client(aws_settings const& settings, aws_role role)
      : role_(std::move(role)),
        url_(settings.get_sts_url()),
        region_(settings.region),
        http_(settings.ca_bundle) {}

  /// `parameters` are optional ones of AssumeRole, and may be empty.
  aws_keys assume_role(aws_keys const& caller, query_parameters parameters) {
    std::erase_if(parameters, [](auto const& parameter) { return parameter.second.empty(); });
    return send("AssumeRole", std::move(parameters), caller, caller.session_token);
  }

  /// The file is read on each call, since its token is rotated.
  aws_keys assume_role_with_web_identity(std::string const& token_path) {
    std::string token = read_small_file(token_path);
    token.erase(token.find_last_not_of(" \t\r\n") + 1);
    if (token.empty())
      fail_credential_source(
          role_.source,
          format_message("the token file {} is missing, unreadable or empty", token_path));
    return send("AssumeRoleWithWebIdentity", {{"WebIdentityToken", token}}, {}, token);
  }

 private:
  aws_keys send(std::string const& action, query_parameters parameters, aws_keys const& caller,
                std::string const& token) {
    if (role_.arn.empty()) fail_credential_source(role_.source, "the role's ARN is not set");
    parameters.insert(
        {{"Action", action},
         {"RoleArn", role_.arn},
         {"RoleSessionName", role_.session_name.empty() ? format_message("sluice-{}", ::getpid())
                                                        : role_.session_name},
         {"Version", "2011-06-15"}});
    http_request const request{"POST",
                               url_,
                               {"Content-Type: application/x-www-form-urlencoded"},
                               format_query(parameters)};
    document body;
    http_response const response = retry_policy().send(repeatable::yes, [&] {
      http_response attempt = http_.send(sign_request(request, caller, region_, "sts"));
      body = parse_document(notation::xml, attempt.body).value_or(document());
      std::string const code = body.get("ErrorResponse.Error.Code", "");
      if (code == "Throttling" || code == "IDPCommunicationError") attempt.status = 503;
      return attempt;
    });
    if (response.status == 0) fail_credential_source(role_.source, response.failure);
    if (!response.is_ok())
      fail_credential_source(
          role_.source,
          format_message("STS responded with {} {} {}", response.status,
                         body.get("ErrorResponse.Error.Code", ""),
                         quote_server_message(body.get("ErrorResponse.Error.Message", ""), token)));
    return parse_keys(
        get_subtree(body, format_message("{0}Response.{0}Result.Credentials", action)));
  }

  [[nodiscard]] aws_keys parse_keys(document const& credentials) const {
    std::string const text = credentials.get("Expiration", "");
    aws_byte_cursor const cursor = to_aws_cursor(text);
    aws_date_time expiration{};
    if (::aws_date_time_init_from_str_cursor(&expiration, &cursor, AWS_DATE_FORMAT_ISO_8601) != 0)
      fail_credential_source(role_.source, "STS's response has no valid Expiration");
    return {credentials.get("AccessKeyId", ""), credentials.get("SecretAccessKey", ""),
            credentials.get("SessionToken", ""),
            std::chrono::sys_seconds(std::chrono::seconds(expiration.timestamp)), role_.source};
  }

  aws_role role_;
  std::string url_;
  std::string region_;
  http_client http_;
};

}  // namespace sluice::detail
