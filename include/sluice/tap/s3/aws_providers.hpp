#pragma once

#include <aws/auth/credentials.h>
#include <aws/io/tls_channel_handler.h>
#include <chrono>
#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/remote/concurrent_requests.hpp>
#include <sluice/tap/remote/environment.hpp>
#include <sluice/tap/s3/aws_library.hpp>
#include <sluice/tap/s3/aws_settings.hpp>
#include <sluice/tap/s3/aws_signer.hpp>
#include <sluice/tap/uri.hpp>

// The credential providers of aws-c-auth, as blocking calls.

namespace sluice::detail {

[[noreturn]] inline void fail_credential_source(std::string_view source, std::string_view reason) {
  fail<io_error>("cannot get AWS credentials from {}: {}", source, reason);
}

/// One query of a provider. Its callback may run on any thread, and after the caller has gone.
class aws_provider_query {
 public:
  /// Takes ownership of `created`, which is null if it could not be created. `timeout` does not
  /// apply to a provider that blocks.
  static aws_keys run(aws_credentials_provider* created, std::string const& source,
                      std::chrono::seconds timeout) {
    aws_ptr<aws_credentials_provider, ::aws_credentials_provider_release> const provider(created);
    if (!provider) fail_credential_source(source, ::aws_error_str(::aws_last_error()));
    auto const query = std::make_shared<aws_provider_query>();
    query->self_ = query;
    std::future<outcome> pending = query->promise_.get_future();
    // A provider that fails at once may or may not have called back.
    if (::aws_credentials_provider_get_credentials(provider.get(), complete, query.get()) != 0)
      complete(nullptr, ::aws_last_error(), query.get());
    if (!wait_for_result(pending, std::chrono::steady_clock::now() + timeout))
      fail_credential_source(source, format_message("no response in {} s", timeout.count()));
    auto const [credentials, error_code] = pending.get();
    if (!credentials) fail_credential_source(source, ::aws_error_str(error_code));
    return to_keys(credentials.get(), source);
  }

 private:
  struct outcome {
    aws_ptr<aws_credentials, ::aws_credentials_release> credentials;
    int error_code;
  };

  static void complete(aws_credentials* credentials, int error_code, void* user_data) {
    auto const query = std::move(static_cast<aws_provider_query*>(user_data)->self_);
    if (!query) return;
    if (credentials != nullptr) ::aws_credentials_acquire(credentials);
    query->promise_.set_value({decltype(outcome::credentials)(credentials), error_code});
  }

  static aws_keys to_keys(aws_credentials const* credentials, std::string const& source) {
    aws_keys keys{from_aws_cursor(::aws_credentials_get_access_key_id(credentials)),
                  from_aws_cursor(::aws_credentials_get_secret_access_key(credentials)),
                  from_aws_cursor(::aws_credentials_get_session_token(credentials)), std::nullopt,
                  source};
    if (std::uint64_t const seconds =
            ::aws_credentials_get_expiration_timepoint_seconds(credentials);
        seconds != UINT64_MAX)
      keys.expiration = std::chrono::sys_seconds(std::chrono::seconds(seconds));
    return keys;
  }

  std::shared_ptr<aws_provider_query> self_;  ///< Keeps the query alive until its callback.
  std::promise<outcome> promise_;
};

inline aws_keys fetch_process_keys(aws_settings const& settings, std::string const& profile) {
  aws_credentials_provider_process_options options{};
  options.profile_to_use = to_aws_cursor(profile);
  options.config_profile_collection_cached = settings.profiles.get_collection();
  return aws_provider_query::run(
      ::aws_credentials_provider_new_process(get_aws_allocator(), &options),
      format_message("the credential_process of the profile {}", excerpt(profile)),
      read_remote_timeout());
}

/// The variable that names the container's endpoint, or null if none is set.
inline char const* find_container_variable() {
  for (char const* const name :
       {"AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", "AWS_CONTAINER_CREDENTIALS_FULL_URI"}) {
    if (find_environment_variable(name)) return name;
  }
  return nullptr;
}

/// The role of an ECS task, or of a pod with EKS Pod Identity.
inline aws_keys fetch_container_keys() {
  char const* const variable = find_container_variable();
  if (variable == nullptr)
    fail_credential_source("the container", "AWS_CONTAINER_CREDENTIALS_FULL_URI is not set");
  aws_tls_ctx_options tls_options{};
  ::aws_tls_ctx_options_init_default_client(&tls_options, get_aws_allocator());
  // It is null in an image without certificates, and only an HTTPS endpoint needs it.
  aws_ptr<aws_tls_ctx, ::aws_tls_ctx_release> const tls(
      ::aws_tls_client_ctx_new(get_aws_allocator(), &tls_options));
  ::aws_tls_ctx_options_clean_up(&tls_options);
  std::string const source = format_message("the container's endpoint ({})", variable);
  if (!tls &&
      equal_ignoring_case(get_protocol(find_environment_variable(variable).value_or("")), "https"))
    fail_credential_source(source, "the system has no certificates to verify it with");
  aws_credentials_provider_ecs_environment_options options{};
  options.bootstrap = get_aws_bootstrap();
  options.tls_ctx = tls.get();
  return aws_provider_query::run(
      ::aws_credentials_provider_new_ecs_from_environment(get_aws_allocator(), &options), source,
      read_remote_timeout());
}

inline bool is_instance_metadata_disabled() {
  return equal_ignoring_case(find_environment_variable("AWS_EC2_METADATA_DISABLED").value_or(""),
                             "true");
}

/// Empty for the default address.
inline std::string get_instance_endpoint(aws_settings const& settings) {
  return settings.get_setting({"AWS_EC2_METADATA_SERVICE_ENDPOINT"},
                              "ec2_metadata_service_endpoint");
}

/// The role of an EC2 instance. The timeout is short, since other machines may drop the request.
inline aws_keys fetch_instance_keys(aws_settings const& settings) {
  std::string const source = "the instance metadata service";
  if (is_instance_metadata_disabled())
    fail_credential_source(source, "AWS_EC2_METADATA_DISABLED is true");
  std::chrono::seconds const timeout = read_seconds("AWS_METADATA_SERVICE_TIMEOUT", 3, 1);
  std::string const endpoint = get_instance_endpoint(settings);
  aws_credentials_provider_imds_options options{};
  options.bootstrap = get_aws_bootstrap();
  options.imds_endpoint = to_aws_cursor(endpoint);
  return aws_provider_query::run(::aws_credentials_provider_new_imds(get_aws_allocator(), &options),
                                 source, timeout);
}

}  // namespace sluice::detail
