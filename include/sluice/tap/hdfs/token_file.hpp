#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <fcntl.h>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/tap/hdfs/host_addresses.hpp>
#include <sluice/tap/remote/environment.hpp>

namespace sluice::detail {

struct delegation_token {
  std::string kind;
  std::string service;     ///< `host:port`, or `ha-hdfs:nameservice` and the like.
  std::string url_string;  ///< The whole token, as WebHDFS takes it. It is a secret.
};

/// Reads the tokens that YARN or `hdfs fetchdt` writes, in the Writable format of Hadoop's
/// `Credentials`: a header, a count, and then each token after its alias.
class token_file_reader {
 public:
  explicit token_file_reader(std::string path) : path_(std::move(path)) {}

  std::vector<delegation_token> read_tokens() {
    file_descriptor::open(path_, O_RDONLY);  // An unreadable file must not count as an empty one.
    content_ = read_small_file(path_);
    if (read_bytes(5) != std::string_view("HDTS\0", 5)) fail_malformed();
    std::vector<delegation_token> tokens;
    for (std::size_t count = read_length(); count > 0; --count) {
      read_field();  // The alias.
      std::size_t const start = offset_;
      read_field();  // The identifier.
      read_field();  // The password.
      std::string_view const kind = read_field();
      std::string_view const service = read_field();
      tokens.push_back({std::string(kind), std::string(service),
                        encode_base64url(content_.substr(start, offset_ - start))});
    }
    return tokens;
  }

 private:
  [[noreturn]] void fail_malformed() const {
    fail<io_error>(
        "cannot read the delegation tokens in {} (HADOOP_TOKEN_FILE_LOCATION): the file is "
        "truncated, or is not in Hadoop's java format",
        path_);
  }

  std::string_view read_bytes(std::size_t count) {
    if (count > content_.size() - offset_) fail_malformed();
    return std::string_view(content_).substr(std::exchange(offset_, offset_ + count), count);
  }

  /// A VInt that is not negative: a byte below 128, or 144 - n and then n bytes, big-endian.
  std::size_t read_length() {
    std::size_t const first = static_cast<std::uint8_t>(read_bytes(1)[0]);
    if (first < 128) return first;
    if (first < 140 || first > 143) fail_malformed();
    std::size_t length = 0;
    for (char const byte : read_bytes(144 - first))
      length = length << 8 | static_cast<std::uint8_t>(byte);
    return length;
  }

  std::string_view read_field() { return read_bytes(read_length()); }

  static std::string encode_base64url(std::string const& bytes) {
    namespace iterators = boost::archive::iterators;
    using encoder = iterators::base64_from_binary<iterators::transform_width<char const*, 6, 8>>;
    std::string text(encoder(bytes.data()), encoder(bytes.data() + bytes.size()));
    std::replace(text.begin(), text.end(), '+', '-');
    std::replace(text.begin(), text.end(), '/', '_');
    return text;
  }

  std::string path_;
  std::string content_;
  std::size_t offset_ = 0;
};

/// The token in `HADOOP_TOKEN_FILE_LOCATION` for the cluster at `authority`, which is a nameservice
/// or a host with or without a port. Empty if there is none: another cluster's is never sent.
inline std::string find_delegation_token(std::string const& authority) {
  auto const path = find_environment_variable("HADOOP_TOKEN_FILE_LOCATION");
  if (!path) return "";
  std::vector<delegation_token> tokens = token_file_reader(*path).read_tokens();
  std::erase_if(tokens, [](delegation_token const& token) {
    return token.kind != "HDFS_DELEGATION_TOKEN" && !token.kind.ends_with("WEBHDFS delegation");
  });
  std::string const host = get_host(authority);
  for (auto const& [kind, service, url_string] : tokens) {
    if (service == authority || (service.starts_with("ha-") && service.ends_with(':' + host)))
      return url_string;
  }
  // A service is usually an IP address, and its port may be that of RPC or of HTTP.
  std::set<std::string> names = resolve_host(host);
  names.insert(host);
  for (auto const& [kind, service, url_string] : tokens) {
    if (names.contains(get_host(service))) return url_string;
  }
  return "";
}

}  // namespace sluice::detail
