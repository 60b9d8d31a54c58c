#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/execution/operator_node.hpp>
#include <sluice/scheme/output_layout.hpp>
#include <sluice/support/error.hpp>

// Orders the columns of a sink whose rows have `other_columns`.
namespace sluice::detail {

using source_header = std::vector<source_column> const*;

/// Finds the header behind the field `name`, which `node` consumes or, as a source, produces.
inline void find_header(operator_node const& node, std::string_view name, source_header& header) {
  if (node.inputs.size() < 2 && std::ranges::count(node.fields, name) == 0) return;
  if (!node.first_header.empty()) {
    auto const has_same_name = [](source_column const& a, source_column const& b) {
      return a.name == b.name && a.field == b.field;
    };
    if (header != nullptr && !std::ranges::equal(*header, node.first_header, has_same_name))
      fail<schema_error>(
          "the other_columns of {} are merged with those of a source that has another header. List "
          "both in one source, or declare the columns",
          node.name);
    header = &node.first_header;
  }
  for (operator_node const* input : node.inputs) {
    if (name.starts_with(input->field_prefix))
      find_header(*input, name.substr(input->field_prefix.size()), header);
  }
}

/// The columns of the fields `written` at `sink`. If it `keeps_file_order`, a source's declared
/// columns join its others, in its own order and spelling, where the first of them would stand.
inline output_layout make_output_layout(operator_node const& sink,
                                        std::span<std::string_view const> written,
                                        bool keeps_file_order) {
  std::vector<output_layout> groups(written.size());
  for (std::size_t index = 0; index < written.size(); ++index) {
    if (!names_other_columns(written[index]))
      groups[index].push_back({std::string(written[index]), index});
  }
  for (std::size_t index = 0; index < written.size(); ++index) {
    source_header header = nullptr;
    if (names_other_columns(written[index])) find_header(sink, written[index], header);
    if (header == nullptr) continue;
    std::string const prefix(
        written[index].substr(0, written[index].size() - other_columns.view().size()));
    output_layout group;
    std::size_t position = index;
    for (std::size_t value_count = 0; source_column const& column : *header) {
      auto const field = static_cast<std::size_t>(
          std::ranges::find(written, prefix + std::string(column.field)) - written.begin());
      if (column.field.empty()) {
        group.push_back({prefix + column.name, index, value_count++});
      } else if (keeps_file_order && field < written.size() && groups[field].size() == 1 &&
                 !groups[field][0].value_index) {
        groups[field].clear();
        group.push_back({prefix + column.name, field});
        position = std::min(position, field);
      }
    }
    groups[position] = std::move(group);
  }
  output_layout layout;
  std::map<std::string_view, std::size_t> field_of_name;
  for (output_layout const& group : groups) {
    for (output_column const& column : group) {
      if (field_of_name.try_emplace(column.name, column.field_index).first->second !=
          column.field_index)
        fail_with<schema_error>({.field = column.name},
                                "{} would have two columns called {}. Declare that column in its "
                                "source, or rename the other",
                                sink.name, excerpt(column.name));
      layout.push_back(column);
    }
  }
  return layout;
}

}  // namespace sluice::detail
