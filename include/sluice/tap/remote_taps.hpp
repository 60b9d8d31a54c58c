#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/support/error.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri.hpp>

namespace sluice::detail {

/// What `<sluice/hdfs.hpp>` and `<sluice/s3.hpp>` add to the taps behind URIs.
struct remote_taps {
  void (*add_inputs)(std::string const& uri, std::vector<input>& inputs,
                     std::size_t value_depth) = nullptr;
  /// An input that has been listed, given its name, size and version.
  input (*reopen)(input const& listed) = nullptr;
  std::unique_ptr<output> (*open)(std::string const& uri, sink_mode mode,
                                  output_request const& request) = nullptr;
  /// As `uri_sink::find_writer`.
  std::optional<std::string> (*find_writer)(std::string const& uri) = nullptr;
};

/// Set before `main`, by those headers.
inline remote_taps installed_remote_taps;

inline bool has_s3_protocol(std::string_view uri) {
  std::string_view const protocol = get_protocol(uri);
  return protocol == "s3" || protocol == "s3a";
}

inline bool has_remote_protocol(std::string_view uri) {
  std::string_view const protocol = get_protocol(uri);
  return has_s3_protocol(uri) || protocol == "hdfs" || protocol == "webhdfs" ||
         protocol == "swebhdfs";
}

inline void require_no_secret(std::string_view uri) {
  if (!has_remote_protocol(uri)) return;
  // A secret key may itself hold a slash, so a colon before an @ is suspect wherever that stands.
  std::string_view const protocol = get_protocol(uri);
  std::string_view const rest = uri.substr(protocol.size() + 3);
  std::string_view const authority = rest.substr(0, rest.find('/'));
  if (authority.contains('@') || (has_s3_protocol(uri) && authority.contains(':')))
    fail<io_error>("a {}:// URI cannot hold a user or a secret. Give them in the environment",
                   protocol);
}

inline bool is_remote(std::string_view uri) {
  require_no_secret(uri);
  return has_remote_protocol(uri);
}

/// The form in which remote URIs are compared: with `s3` for `s3a`, and no closing slash.
inline std::string normalize_remote_uri(std::string const& uri) {
  return without_slash(uri.starts_with("s3a:") ? "s3" + uri.substr(3) : uri);
}

[[noreturn]] inline void fail_taps_missing(std::string const& uri) {
  fail<io_error>(
      "{0} is remote, and this job was built without its taps. Include <sluice/{1}.hpp> and link "
      "sluice::{1} in CMake",
      uri, has_s3_protocol(uri) ? "s3" : "hdfs");
}

inline remote_taps const& get_remote_taps(std::string const& uri) {
  if (installed_remote_taps.open == nullptr) fail_taps_missing(uri);
  return installed_remote_taps;
}

}  // namespace sluice::detail
