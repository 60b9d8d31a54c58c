#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <boost/algorithm/string/replace.hpp>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>

// HTTP requests and responses, and the encoding of their parts.

namespace sluice::detail {

/// With `%XX` for every byte but letters, digits, `-._~` and those `kept`.
inline std::string percent_encode(std::string_view text, std::string_view kept = "") {
  std::string encoded;
  for (char const c : text) {
    if (is_letter(c) || is_digit(c) || std::string_view("-._~").contains(c) || kept.contains(c)) {
      encoded += c;
    } else {
      append_hex("%", c, encoded);
    }
  }
  return encoded;
}

using query_parameters = std::map<std::string, std::string>;

/// A URL's query without the `?`, or the body of a form.
inline std::string format_query(query_parameters const& parameters) {
  std::string query;
  for (auto const& [name, value] : parameters)
    query += format_message("{}{}={}", query.empty() ? "" : "&", name, percent_encode(value));
  return query;
}

/// Removes `secret` from a server's error, which may repeat it.
inline void redact_secret(std::string& text, std::string const& secret) {
  if (!secret.empty()) boost::algorithm::replace_all(text, secret, "(redacted)");
}

/// The first line of a server's error message, quoted and without `secret`.
inline std::string quote_server_message(std::string message, std::string const& secret = {}) {
  redact_secret(message, secret);
  return excerpt(message.substr(0, message.find('\n')), 300);
}

/// The host of a URL, with its port if it has one, and the path and query after it.
struct url_parts {
  explicit url_parts(std::string_view url) {
    if (std::size_t const end = url.find("://"); end != std::string_view::npos)
      url.remove_prefix(end + 3);
    authority = url.substr(0, url.find_first_of("/?"));
    target = url.substr(authority.size());
  }

  std::string authority;
  std::string target;
};

struct http_response {
  long status = 0;  ///< 0 if there was no complete response.
  std::string body{};
  std::map<std::string, std::string> headers{};  ///< By their names in lower case.
  std::string redirect{};
  std::uint64_t length = 0;  ///< As the headers give it.

  std::string failure{};              ///< Why `status` is 0.
  bool is_failure_permanent = false;  ///< Whether another attempt would fail in the same way.
  bool is_server_unknown = false;     ///< Whether the server has never responded to this process.
  bool was_sent = false;              ///< Whether the server may have acted on the request.

  [[nodiscard]] bool is_ok() const { return status / 100 == 2; }

  /// Empty if there is no such header. `name` is in lower case.
  [[nodiscard]] std::string get_header(std::string const& name) const {
    auto const found = headers.find(name);
    return found == headers.end() ? "" : found->second;
  }
};

struct http_request {
  std::string method;
  std::string url;
  std::vector<std::string> headers{};
  std::string text{};  ///< The body, unless there is a `file`.
  file_descriptor const* file = nullptr;
  std::uint64_t file_offset = 0;
  std::uint64_t file_bytes = 0;
  std::uint64_t max_response_bytes = std::uint64_t{1} << 30;
  bool uses_spnego = false;  ///< Authenticates with the process's Kerberos ticket.
};

}  // namespace sluice::detail
