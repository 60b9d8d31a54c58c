#pragma once

#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <utility>

#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>

// Boost 1.74's parser for JSON prints a note unless this is defined.
#ifndef BOOST_BIND_GLOBAL_PLACEHOLDERS
#define BOOST_BIND_GLOBAL_PLACEHOLDERS
#endif
#include <boost/property_tree/json_parser.hpp>
#include <boost/property_tree/xml_parser.hpp>

namespace sluice::detail {

using document = boost::property_tree::ptree;

enum class notation : std::uint8_t { json, xml };

/// Nothing if the text is not in that notation.
inline std::optional<document> parse_document(notation kind, std::string const& text) try {
  std::istringstream stream(text);
  document tree;
  switch (kind) {
    case notation::json: read_json(stream, tree); break;
    case notation::xml: read_xml(stream, tree); break;
  }
  return tree;
} catch (boost::property_tree::file_parser_error const&) {
  return std::nullopt;
}

/// A copy of the subtree at `path`, which is empty if there is none.
inline document get_subtree(document const& tree, document::path_type const& path) {
  auto const subtree = tree.get_child_optional(path);
  return subtree ? *subtree : document();
}

/// A file of settings, which is empty if there is none. The error shows nothing of it, since it may
/// hold secrets.
inline document read_settings(notation kind, std::string const& path) {
  std::string const text = read_small_file(path);
  auto tree = text.empty() ? document() : parse_document(kind, text);
  if (!tree) fail<io_error>("cannot read the settings in {}: the file is malformed", path);
  return *std::move(tree);
}

}  // namespace sluice::detail
