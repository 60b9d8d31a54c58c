#pragma once

#include <initializer_list>
#include <string>
#include <utility>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote/environment.hpp>
#include <sluice/tap/remote/http_messages.hpp>
#include <sluice/tap/s3/aws_profiles.hpp>

namespace sluice::detail {

/// From AWS's standard variables, and then from the selected profile.
struct aws_settings {
  aws_settings() {
    if (profile != "default" && !profiles.has_profile(profile))
      fail<io_error>(
          "the AWS profile {} is in neither the config file nor the credentials file. Check "
          "AWS_PROFILE",
          excerpt(profile));
    if (region.empty()) region = "us-east-1";
    if (percent_encode(region) != region)
      fail<io_error>("{} is not a valid AWS region", excerpt(region));
  }

  /// The first of `variables` that is set, or else the profile's `property`, or else empty.
  [[nodiscard]] std::string get_setting(std::initializer_list<char const*> variables,
                                        char const* property) const {
    for (char const* const variable : variables) {
      if (auto value = find_environment_variable(variable)) return *std::move(value);
    }
    return profiles.get_property(profile, property);
  }

  /// It ends in a slash. A name with a dot would not match AWS's certificate as part of the host's.
  [[nodiscard]] std::string get_url(std::string const& bucket) const {
    if (bucket.empty() || percent_encode(bucket) != bucket)
      fail<io_error>("{} is not a valid bucket name", excerpt(bucket));
    std::string const endpoint = get_endpoint("AWS_ENDPOINT_URL_S3", "s3");
    if (!endpoint.empty()) return format_message("{}{}/", with_slash(endpoint), bucket);
    return bucket.contains('.') ? format_message("https://{}/{}/", get_aws_host("s3"), bucket)
                                : format_message("https://{}.{}/", bucket, get_aws_host("s3"));
  }

  [[nodiscard]] std::string get_sts_url() const {
    std::string const endpoint = get_endpoint("AWS_ENDPOINT_URL_STS", "sts");
    return with_slash(endpoint.empty() ? "https://" + get_aws_host("sts") : endpoint);
  }

  aws_profiles profiles;
  std::string profile =
      find_environment_variable("AWS_PROFILE")
          .value_or(find_environment_variable("AWS_DEFAULT_PROFILE").value_or("default"));
  std::string region = get_setting({"AWS_REGION", "AWS_DEFAULT_REGION"}, "region");
  std::string ca_bundle = get_setting({"AWS_CA_BUNDLE"}, "ca_bundle");

 private:
  /// Empty for AWS itself.
  [[nodiscard]] std::string get_endpoint(char const* variable, std::string const& service) const {
    if (equal_ignoring_case(
            get_setting({"AWS_IGNORE_CONFIGURED_ENDPOINT_URLS"}, "ignore_configured_endpoint_urls"),
            "true"))
      return "";
    return find_environment_variable(variable).value_or(
        find_environment_variable("AWS_ENDPOINT_URL")
            .value_or(profiles.get_endpoint(profile, service)));
  }

  [[nodiscard]] std::string get_aws_host(char const* service) const {
    return format_message("{}.{}.amazonaws.com{}", service, region,
                          region.starts_with("cn-") ? ".cn" : "");
  }
};

}  // namespace sluice::detail
