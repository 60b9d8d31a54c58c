#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/hdfs/host_addresses.hpp>
#include <sluice/tap/path.hpp>
#include <sluice/tap/remote/documents.hpp>
#include <sluice/tap/remote/environment.hpp>
#include <sluice/tap/remote/store.hpp>
#include <sluice/tap/uri.hpp>

namespace sluice::detail {

/// An octal mask, or the complement of symbolic permissions. Nothing if `text` is neither.
inline std::optional<unsigned> parse_umask(std::string const& text) {
  if (text.empty()) return std::nullopt;
  if (text.find_first_not_of("01234567") == std::string::npos) {
    if (text.size() > 4 || std::stoul(text, nullptr, 8) > 0777) return std::nullopt;
    return static_cast<unsigned>(std::stoul(text, nullptr, 8));
  }
  unsigned permissions = 0;
  std::istringstream clauses(text);
  for (std::string clause; std::getline(clauses, clause, ',');) {
    std::size_t const sign = clause.find_first_not_of("ugoa");
    if (sign == std::string::npos || !std::string_view("+-=").contains(clause[sign]) ||
        clause.find_first_not_of("rwx", sign + 1) != std::string::npos)
      return std::nullopt;
    auto const select = [&](char letter, unsigned bits) {
      return clause.contains(letter) ? bits : 0U;
    };
    unsigned const classes =
        sign == 0 ? 0777
                  : select('u', 0700) | select('g', 0070) | select('o', 0007) | select('a', 0777);
    permissions &= ~classes;
    if (clause[sign] != '-')
      permissions |= classes & (select('r', 0444) | select('w', 0222) | select('x', 0111));
  }
  return ~permissions & 0777;
}

/// The properties in `$HADOOP_CONF_DIR`.
class hadoop_settings {
 public:
  hadoop_settings() {
    auto const directory = find_environment_variable("HADOOP_CONF_DIR");
    if (!directory) return;
    for (char const* const file : {"core-site.xml", "hdfs-site.xml"}) {
      document const tree =
          get_subtree(read_settings(notation::xml, with_slash(*directory) + file), "configuration");
      for (auto const& [tag, property] : tree) {
        if (tag == "property")
          properties_[remove_white_space(property.get("name", ""))] =
              remove_white_space(property.get("value", ""));
      }
    }
  }

  /// Where the NameNodes of a URI serve WebHDFS. Of several, one is active.
  [[nodiscard]] std::vector<std::string> get_servers(remote_uri const& uri_parts) const {
    bool const is_secure = uri_parts.protocol == "swebhdfs" ||
                           (uri_parts.protocol == "hdfs" && get("dfs.http.policy") == "HTTPS_ONLY");
    std::string const protocol = is_secure ? "https" : "http";
    std::string const property = "dfs.namenode." + protocol + "-address";
    std::string const default_authority = get_default_authority();
    std::string const authority = get_authority(uri_parts);

    std::vector<std::string> servers;
    std::istringstream names(get("dfs.ha.namenodes." + authority));
    for (std::string name; std::getline(names, name, ',');) {
      servers.push_back(format_message(
          "{}://{}", protocol,
          get(format_message("{}.{}.{}", property, authority, remove_white_space(name)))));
    }
    if (!servers.empty()) return servers;
    if (uri_parts.protocol != "hdfs" && get_host(uri_parts.authority) != uri_parts.authority)
      return {protocol + "://" + authority};

    // The configured host serves only the configured cluster, or a job could write to the wrong
    // one.
    std::string const address = get(property, is_secure ? ":9871" : ":9870");
    std::string const host = get_host(address);
    bool const is_configured =
        get_host(authority) == get_host(default_authority) && !host.empty() && host != "0.0.0.0";
    return {format_message("{}://{}{}", protocol, is_configured ? host : get_host(authority),
                           address.substr(host.size()))};
  }

  /// The URI's host and port or its nameservice, or else those of `fs.defaultFS`.
  [[nodiscard]] std::string get_authority(remote_uri const& uri_parts) const {
    std::string authority =
        uri_parts.authority.empty() ? get_default_authority() : uri_parts.authority;
    if (authority.empty())
      fail<io_error>("{} names no host, and HADOOP_CONF_DIR gives no fs.defaultFS", uri_parts.root);
    return authority;
  }

  /// The permission bits that new files and directories lack. WebHDFS leaves this to its client.
  [[nodiscard]] unsigned get_umask() const {
    std::string const text = get("fs.permissions.umask-mode", "022");
    auto const umask = parse_umask(text);
    if (!umask)
      fail<io_error>(
          "fs.permissions.umask-mode must be octal, as in 027, or symbolic, as in u=rwx,g=rx,o=, "
          "but is {}",
          excerpt(text));
    return *umask;
  }

 private:
  [[nodiscard]] std::string get(std::string const& name,
                                std::string const& default_value = "") const {
    auto const found = properties_.find(name);
    return found == properties_.end() ? default_value : found->second;
  }

  static std::string remove_white_space(std::string text) {
    std::erase_if(text, [](char c) { return is_space(c) || c == '\n' || c == '\r'; });
    return text;
  }

  [[nodiscard]] std::string get_default_authority() const {
    std::string const uri = get("fs.defaultFS");
    return get_protocol(uri).empty() ? "" : remote_uri(uri).authority;
  }

  std::map<std::string, std::string> properties_;
};

}  // namespace sluice::detail
