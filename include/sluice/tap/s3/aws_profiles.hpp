#pragma once

#include <algorithm>
#include <aws/sdkutils/aws_profile.h>
#include <cctype>
#include <fcntl.h>
#include <string>
#include <string_view>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/remote/environment.hpp>
#include <sluice/tap/s3/aws_library.hpp>

namespace sluice::detail {

/// AWS's config and credentials files, merged. Either may be missing.
class aws_profiles {
 public:
  aws_profiles() {
    auto const config = parse_file("AWS_CONFIG_FILE", "~/.aws/config", AWS_PST_CONFIG);
    auto const credentials =
        parse_file("AWS_SHARED_CREDENTIALS_FILE", "~/.aws/credentials", AWS_PST_CREDENTIALS);
    merged_.reset(::aws_profile_collection_new_from_merge(get_aws_allocator(), config.get(),
                                                          credentials.get()));
    check_aws_call(merged_ != nullptr, "merge AWS's config and credentials files");
  }

  [[nodiscard]] bool has_profile(std::string const& name) const {
    return find_section(AWS_PROFILE_SECTION_TYPE_PROFILE, name) != nullptr;
  }

  /// Empty if the profile has no such property.
  [[nodiscard]] std::string get_property(std::string const& profile,
                                         std::string const& name) const {
    auto const* const property =
        find_property(find_section(AWS_PROFILE_SECTION_TYPE_PROFILE, profile), name);
    return property == nullptr ? "" : to_string(::aws_profile_property_get_value(property));
  }

  /// The profile's endpoint for `service`, such as `s3`. Empty if it has none.
  [[nodiscard]] std::string get_endpoint(std::string const& profile,
                                         std::string const& service) const {
    std::string url;
    if (std::string const name = get_property(profile, "services"); !name.empty()) {
      auto const* const services = find_section(AWS_PROFILE_SECTION_TYPE_SERVICES, name);
      if (services == nullptr)
        fail<io_error>("the AWS profile {} names the services {}, which the config file lacks",
                       excerpt(profile), excerpt(name));
      url = get_nested_endpoint(services, service);
    }
    if (url.empty()) url = get_property(profile, "endpoint_url");
    if (!url.empty()) return url;
    return get_nested_endpoint(find_section(AWS_PROFILE_SECTION_TYPE_PROFILE, profile), service);
  }

  [[nodiscard]] aws_profile_collection* get_collection() const { return merged_.get(); }
  /// The text of both files.
  [[nodiscard]] std::string const& get_text() const { return text_; }

 private:
  using collection = aws_ptr<aws_profile_collection, ::aws_profile_collection_release>;

  /// An error shows none of the text, since it may hold secrets.
  collection parse_file(char const* variable, char const* default_path,
                        aws_profile_source_type type) {
    std::string path = find_environment_variable(variable).value_or(default_path);
    if (path.starts_with("~/")) path.replace(0, 1, find_environment_variable("HOME").value_or(""));
    if (!find_status(path)) return nullptr;
    file_descriptor::open(path, O_RDONLY);  // An unreadable file must not count as an empty one.
    std::string const text = read_small_file(path);
    text_ += text;
    std::string_view content = text;
    consume(content, "\xEF\xBB\xBF");
    aws_byte_buf const buffer = ::aws_byte_buf_from_array(content.data(), content.size());
    collection parsed(::aws_profile_collection_new_from_buffer(get_aws_allocator(), &buffer, type));
    if (!parsed)
      fail<io_error>(
          "cannot read the settings in {}: each line must be a [section], a property that is not "
          "indented, or the continuation of one",
          path);
    return parsed;
  }

  [[nodiscard]] aws_profile const* find_section(aws_profile_section_type type,
                                                std::string const& name) const {
    return ::aws_profile_collection_get_section(merged_.get(), type, to_aws_string(name).get());
  }

  /// AWS's command line accepts names in upper case too.
  static aws_profile_property const* find_property(aws_profile const* section, std::string name) {
    if (section == nullptr) return nullptr;
    if (auto const* const found = ::aws_profile_get_property(section, to_aws_string(name).get()))
      return found;
    std::transform(name.begin(), name.end(), name.begin(),
                   [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    return ::aws_profile_get_property(section, to_aws_string(name).get());
  }

  static std::string get_nested_endpoint(aws_profile const* section, std::string const& service) {
    auto const* const property = find_property(section, service);
    if (property == nullptr) return "";
    return to_string(
        ::aws_profile_property_get_sub_property(property, to_aws_string("endpoint_url").get()));
  }

  static std::string to_string(aws_string const* text) {
    return text == nullptr ? "" : from_aws_cursor(::aws_byte_cursor_from_string(text));
  }

  std::string text_;
  collection merged_;
};

}  // namespace sluice::detail
