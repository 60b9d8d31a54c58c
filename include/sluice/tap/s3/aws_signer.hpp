#pragma once

#include <aws/auth/credentials.h>
#include <aws/auth/signable.h>
#include <aws/auth/signing.h>
#include <aws/auth/signing_result.h>
#include <aws/http/request_response.h>
#include <aws/io/stream.h>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/remote/http_messages.hpp>
#include <sluice/tap/s3/aws_library.hpp>

namespace sluice::detail {

struct aws_keys {
  std::string access_key_id{};  ///< Empty for anonymous requests.
  std::string secret_access_key{};
  std::string session_token{};
  std::optional<std::chrono::sys_seconds> expiration{};
  std::string source{};  ///< For messages: where they come from, or why there are none.

  [[nodiscard]] bool is_anonymous() const { return access_key_id.empty(); }
};

using aws_message = aws_ptr<aws_http_message, ::aws_http_message_release>;

/// The method, target and headers of `request`, with its `Host`.
inline aws_message to_aws_message(http_request const& request) {
  aws_message message(::aws_http_message_new_request(get_aws_allocator()));
  auto const check = [](int result) { check_aws_call(result == 0, "build a request to sign"); };
  url_parts const url(request.url);
  check(::aws_http_message_set_request_method(message.get(), to_aws_cursor(request.method)));
  check(::aws_http_message_set_request_path(message.get(), to_aws_cursor(url.target)));
  aws_http_headers* const headers = ::aws_http_message_get_headers(message.get());
  check(::aws_http_headers_add(headers, to_aws_cursor("Host"), to_aws_cursor(url.authority)));
  for (std::string_view const line : request.headers) {
    std::size_t const colon = line.find(':');
    check(::aws_http_headers_add(headers, to_aws_cursor(line.substr(0, colon)),
                                 to_aws_cursor(trimmed(line.substr(colon + 1)))));
  }
  return message;
}

/// Returns `request`, whose URL is percent-encoded, with the headers of Signature Version 4.
/// `service` is `s3`, for which the body is not signed, or `sts`.
inline http_request sign_request(http_request request, aws_keys const& keys,
                                 std::string_view region, std::string_view service) {
  if (keys.is_anonymous()) return request;
  aws_allocator* const allocator = get_aws_allocator();
  aws_ptr<aws_credentials, ::aws_credentials_release> const credentials(::aws_credentials_new(
      allocator, to_aws_cursor(keys.access_key_id), to_aws_cursor(keys.secret_access_key),
      to_aws_cursor(keys.session_token), UINT64_MAX));
  check_aws_call(credentials != nullptr, "use the AWS credentials");

  aws_signing_config_aws config{.config_type = AWS_SIGNING_CONFIG_AWS,
                                .algorithm = AWS_SIGNING_ALGORITHM_V4,
                                .signature_type = AWS_ST_HTTP_REQUEST_HEADERS,
                                .region = to_aws_cursor(region),
                                .service = to_aws_cursor(service),
                                .date = {},
                                .should_sign_header = nullptr,
                                .should_sign_header_ud = nullptr,
                                .flags = {},
                                .signed_body_value = service == "s3"
                                                         ? g_aws_signed_body_value_unsigned_payload
                                                         : aws_byte_cursor{},
                                .signed_body_header = AWS_SBHT_X_AMZ_CONTENT_SHA256,
                                .credentials = credentials.get(),
                                .credentials_provider = nullptr,
                                .expiration_in_seconds = 0};
  ::aws_date_time_init_now(&config.date);

  aws_byte_cursor const text = to_aws_cursor(request.text);
  aws_ptr<aws_input_stream, ::aws_input_stream_release> const body(
      ::aws_input_stream_new_from_cursor(allocator, &text));
  aws_message const message = to_aws_message(request);
  ::aws_http_message_set_body_stream(message.get(), body.get());
  aws_ptr<aws_signable, ::aws_signable_destroy> const signable(
      ::aws_signable_new_http_request(allocator, message.get()));

  // With credentials in `config`, and no provider, the callback runs before the call returns.
  auto const apply_result = [](aws_signing_result* result, int error_code, void* target) {
    if (error_code == 0)
      ::aws_apply_signing_result_to_http_request(static_cast<aws_http_message*>(target),
                                                 ::aws_default_allocator(), result);
  };
  aws_http_headers const* const headers = ::aws_http_message_get_headers(message.get());
  check_aws_call(signable != nullptr &&
                     ::aws_sign_request_aws(allocator, signable.get(),
                                            reinterpret_cast<aws_signing_config_base*>(&config),
                                            apply_result, message.get()) == 0 &&
                     ::aws_http_headers_has(headers, to_aws_cursor("Authorization")),
                 "sign a request");

  request.headers.clear();
  for (std::size_t index = 0; index < ::aws_http_headers_count(headers); ++index) {
    aws_http_header header{};
    ::aws_http_headers_get_index(headers, index, &header);
    request.headers.push_back(from_aws_cursor(header.name) + ": " + from_aws_cursor(header.value));
  }
  return request;
}

}  // namespace sluice::detail
