#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <sluice/support/ascii.hpp>

namespace sluice::detail {

/// Undoes `%XX`. Any other `%` stands for itself.
std::string percent_decode(std::string_view text);

/// What stands before `://`, or nothing for a plain path.
inline std::string_view get_protocol(std::string_view uri) {
  std::string_view const protocol = uri.substr(0, uri.find("://"));
  auto const fits = [](char c) { return is_letter(c) || is_digit(c) || c == '+'; };
  return protocol.size() < uri.size() && std::all_of(protocol.begin(), protocol.end(), fits)
             ? protocol
             : "";
}

/// The path that a plain path or a `file:` URI (RFC 8089) names.
std::string to_local_path(std::string const& uri);

}  // namespace sluice::detail
