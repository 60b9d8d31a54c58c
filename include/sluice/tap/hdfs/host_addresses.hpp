#pragma once

#include <array>
#include <memory>
#include <netdb.h>
#include <set>
#include <string>
#include <sys/socket.h>

namespace sluice::detail {

/// `host` of `host:port`.
inline std::string get_host(std::string const& address) {
  return address.ends_with(']') ? address : address.substr(0, address.rfind(':'));
}

/// The IPv4 addresses of `host`, by which Hadoop identifies it. Empty if it has none.
inline std::set<std::string> resolve_host(std::string const& host) {
  addrinfo hints{};
  hints.ai_family = AF_INET;
  addrinfo* first = nullptr;
  if (::getaddrinfo(host.c_str(), nullptr, &hints, &first) != 0) return {};
  std::unique_ptr<addrinfo, void (*)(addrinfo*)> const owner(first, ::freeaddrinfo);
  std::set<std::string> addresses;
  for (addrinfo const* entry = first; entry != nullptr; entry = entry->ai_next) {
    std::array<char, NI_MAXHOST> text{};
    if (::getnameinfo(entry->ai_addr, entry->ai_addrlen, text.data(), text.size(), nullptr, 0,
                      NI_NUMERICHOST) == 0)
      addresses.emplace(text.data());
  }
  return addresses;
}

}  // namespace sluice::detail
