#pragma once

#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include <sluice/support/error.hpp>
#include <sluice/tap/remote/environment.hpp>
#include <sluice/tap/s3/aws_providers.hpp>
#include <sluice/tap/s3/aws_settings.hpp>
#include <sluice/tap/s3/aws_signer.hpp>
#include <sluice/tap/s3/sts_client.hpp>

namespace sluice::detail {

/// Selects the first source of credentials that is configured, in the order of AWS's command line.
/// The chain of aws-c-auth goes on to the next source when one fails, so a job would run under
/// another identity, or none, and no error could name the cause.
class credential_chain {
 public:
  explicit credential_chain(aws_settings const& settings) : settings_(settings) {}

  /// Throws if the selected source fails. The result is anonymous if none is configured.
  aws_keys fetch_keys() {
    if (auto keys = find_configured_keys()) return validate(*std::move(keys));
    return probe_instance();
  }

  /// The instance's role, or anonymous keys if there is none.
  [[nodiscard]] aws_keys probe_instance() const try {
    return validate(fetch_instance_keys(settings_));
  } catch (io_error const& failure) {
    return {.source = failure.what()};
  }

 private:
  static aws_keys validate(aws_keys keys) {
    if (keys.access_key_id.empty() || keys.secret_access_key.empty())
      fail_credential_source(keys.source, "the access key ID and its secret must both be given");
    if ((keys.access_key_id + keys.session_token).find_first_of("\r\n") != std::string::npos)
      fail_credential_source(keys.source, "the access key ID or the session token has a line end");
    return keys;
  }

  std::optional<aws_keys> find_configured_keys() {
    if (find_environment_variable("AWS_ACCESS_KEY_ID")) return read_environment_keys();
    if (auto const token_path = find_environment_variable("AWS_WEB_IDENTITY_TOKEN_FILE");
        token_path && !names_role(settings_.profile)) {
      return sts_client(settings_, {find_environment_variable("AWS_ROLE_ARN").value_or(""),
                                    find_environment_variable("AWS_ROLE_SESSION_NAME").value_or(""),
                                    "AWS_WEB_IDENTITY_TOKEN_FILE and AWS_ROLE_ARN"})
          .assume_role_with_web_identity(*token_path);
    }
    if (auto keys = find_profile_keys(settings_.profile)) return keys;
    if (find_container_variable() != nullptr) return fetch_container_keys();
    if (!get_instance_endpoint(settings_).empty() && !is_instance_metadata_disabled())
      return fetch_instance_keys(settings_);
    return std::nullopt;
  }

  static aws_keys read_environment_keys() {
    return {find_environment_variable("AWS_ACCESS_KEY_ID").value_or(""),
            find_environment_variable("AWS_SECRET_ACCESS_KEY").value_or(""),
            find_environment_variable("AWS_SESSION_TOKEN").value_or(""), std::nullopt,
            "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"};
  }

  std::optional<aws_keys> find_profile_keys(std::string const& profile) {
    if (names_role(profile)) return assume_profile_role(profile);
    if (auto keys = find_static_keys(profile)) return keys;
    if (!get_property(profile, "credential_process").empty())
      return fetch_process_keys(settings_, profile);
    reject_unsupported(profile, {"sso_session", "sso_start_url", "login_session"});
    return std::nullopt;
  }

  [[nodiscard]] std::optional<aws_keys> find_static_keys(std::string const& profile) const {
    aws_keys keys{get_property(profile, "aws_access_key_id"),
                  get_property(profile, "aws_secret_access_key"),
                  get_property(profile, "aws_session_token"), std::nullopt, describe(profile)};
    if (keys.access_key_id.empty() && keys.secret_access_key.empty()) return std::nullopt;
    return keys;
  }

  aws_keys assume_profile_role(std::string const& profile) {
    reject_unsupported(profile, {"mfa_serial"});
    if (!visited_profiles_.insert(profile).second)
      fail_credential_source(describe(profile), "its source_profile leads back to it");
    sts_client sts(settings_, {get_property(profile, "role_arn"),
                               get_property(profile, "role_session_name"), describe(profile)});
    if (std::string const path = get_property(profile, "web_identity_token_file"); !path.empty())
      return sts.assume_role_with_web_identity(path);
    return sts.assume_role(validate(fetch_caller_keys(profile)),
                           {{"DurationSeconds", get_property(profile, "duration_seconds")},
                            {"ExternalId", get_property(profile, "external_id")}});
  }

  /// The keys with which the role of `profile` is assumed.
  aws_keys fetch_caller_keys(std::string const& profile) {
    if (std::string const parent = get_property(profile, "source_profile"); !parent.empty()) {
      // Static keys come first here, so that a profile can be its own source.
      if (auto keys = find_static_keys(parent)) return *std::move(keys);
      if (auto keys = find_profile_keys(parent)) return *std::move(keys);
      fail_credential_source(
          describe(profile),
          format_message("its source_profile {} has no credentials", excerpt(parent)));
    }
    std::string const source = get_property(profile, "credential_source");
    if (source == "Environment") return read_environment_keys();
    if (source == "EcsContainer") return fetch_container_keys();
    if (source == "Ec2InstanceMetadata") return fetch_instance_keys(settings_);
    fail_credential_source(describe(profile),
                           "role_arn needs a source_profile, a web_identity_token_file, or a "
                           "credential_source of Environment, EcsContainer or Ec2InstanceMetadata");
  }

  void reject_unsupported(std::string const& profile,
                          std::initializer_list<char const*> properties) const {
    for (char const* const property : properties) {
      if (get_property(profile, property).empty()) continue;
      fail_credential_source(
          describe(profile),
          format_message("{} is not supported. Use another profile whose credential_process is "
                         "`aws configure export-credentials --profile {}`",
                         property, profile));
    }
  }

  [[nodiscard]] bool names_role(std::string const& profile) const {
    return !get_property(profile, "role_arn").empty();
  }

  [[nodiscard]] std::string get_property(std::string const& profile, char const* name) const {
    return settings_.profiles.get_property(profile, name);
  }

  static std::string describe(std::string const& profile) {
    return "the profile " + excerpt(profile);
  }

  aws_settings const& settings_;
  std::set<std::string> visited_profiles_;
};

}  // namespace sluice::detail
