#pragma once

#include <charconv>
#include <cstddef>

#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/tap/uri.hpp>

namespace sluice::detail {

SLUICE_INLINE std::string percent_decode(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::string_view const digits = text.substr(i + 1, 2);
    unsigned char byte = 0;
    bool const is_escape =
        text[i] == '%' && digits.size() == 2 &&
        std::from_chars(digits.begin(), digits.end(), byte, 16).ptr == digits.end();
    plain += is_escape ? static_cast<char>(byte) : text[i];
    if (is_escape) i += 2;
  }
  return plain;
}

SLUICE_INLINE std::string to_local_path(std::string const& uri) {
  std::string_view rest = uri;
  std::string path = uri;
  if (consume(rest, "file://")) {
    consume(rest, "localhost");
    if (!rest.starts_with('/'))
      fail<io_error>("{} names another machine. A local file is file:///path", uri);
    path = percent_decode(rest);
  } else if (consume(rest, "file:") && rest.starts_with('/')) {
    path = percent_decode(rest);
  } else if (auto const protocol = get_protocol(uri); !protocol.empty()) {
    fail<io_error>("this job has no tap for {}:// URIs", protocol);
  }
  if (path.empty() || path.find('\0') != std::string::npos)
    fail<io_error>("{} is not a valid file name", excerpt(uri));
  return path;
}

}  // namespace sluice::detail
