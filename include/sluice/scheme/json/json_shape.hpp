#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/scheme/json/json_values.hpp>
#include <sluice/scheme/json/raw_json.hpp>
#include <sluice/scheme/output_layout.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/error.hpp>

namespace sluice::detail {

/// The keys and brackets around the values of an object.
class json_shape {
 public:
  /// If it `is_nested`, names are paths. Members that are called 0, 1 and so on make an array.
  json_shape(output_layout const& layout, bool is_nested) {
    member root;
    for (output_column const& column : layout) add_path(root, column, is_nested);
    add_members(root, false);
  }

  output_layout columns;              ///< In the order of their values.
  std::vector<std::string> prefixes;  ///< What precedes each value.
  std::string suffix;

 private:
  struct member {
    std::string_view key{};
    output_column const* column = nullptr;
    std::vector<member> members{};
  };

  static void add_path(member& root, output_column const& column, bool is_nested) {
    member* parent = &root;
    // The name of one of the other columns is data, and so no path.
    for (std::string_view rest = column.name;;) {
      std::string_view const key =
          rest.substr(0, is_nested && !column.value_index ? rest.find('.') : rest.size());
      bool const is_last = key.size() == rest.size();
      auto const known = std::ranges::find(parent->members, key, &member::key);
      if (known != parent->members.end() && (is_last || known->column != nullptr))
        fail_with<schema_error>(
            {.field = column.name},
            "the JSON key {} would have two values, one of them for the field {}", excerpt(key),
            excerpt(column.name));
      parent = known != parent->members.end() ? &*known : &parent->members.emplace_back(key);
      if (is_last) break;
      rest.remove_prefix(key.size() + 1);
    }
    parent->column = &column;
  }

  static bool is_array(member const& parent) {
    return std::ranges::all_of(parent.members, [&](member const& each) {
      return each.key == std::to_string(&each - parent.members.data());
    });
  }

  void add_members(member const& parent, bool as_array) {
    suffix += as_array ? '[' : '{';
    for (member const& each : parent.members) {
      text_buffer key;
      if (&each != parent.members.data()) key.push_back(',');
      if (!as_array) write_json_string(arena().copy(each.key), key);
      suffix.append(key.view()).append(as_array ? "" : ":");
      if (each.column == nullptr) {
        add_members(each, is_array(each));
      } else {
        columns.push_back(*each.column);
        prefixes.push_back(std::exchange(suffix, {}));
      }
    }
    suffix += as_array ? ']' : '}';
  }
};

}  // namespace sluice::detail
