#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/pipeline.hpp>
#include <sluice/plan/explain.hpp>
#include <sluice/plan/physical_plan.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/tap/path.hpp>

namespace sluice::detail {

inline std::string describe_node_fields(operator_node const& node) {
  return format_message("{} {}", node.inputs.empty() ? "converts" : "uses",
                        node.fields.empty() ? "no field" : join_names(node.fields));
}

inline std::string describe_location(operator_node const& node) {
  return node.location.line() == 0
             ? ""
             : format_message("{}:{}", get_file_name(node.location.file_name()),
                              node.location.line());
}

/// Operators are numbered from 1.
inline std::size_t get_node_number(physical_plan const& plan, operator_node const* node) {
  return plan.get_node_index(node) + 1;
}

inline std::string describe_pipeline(physical_plan const& plan, physical_pipeline const& pipeline) {
  using enum physical_pipeline::role;
  std::string text = format_message("pipeline {}: ", pipeline.index + 1);
  if (pipeline.purpose != emit)
    text += pipeline.purpose == build_table ? "build the table of " : "sort-merge join for ";
  for (char const* separator = "";
       operator_node const* node : physical_plan::list_operators(pipeline))
    text += format_message("{}{}", std::exchange(separator, ", "), get_node_number(plan, node));
  if (!pipeline.describe_condition().empty())
    text += format_message(" if {}", pipeline.describe_condition());
  for (char const* separator = "; after pipeline ";
       physical_pipeline const* earlier : plan.list_dependencies(pipeline))
    text += format_message("{}{}", std::exchange(separator, " and "), earlier->index + 1);
  return text + '\n';
}

SLUICE_INLINE std::string format_plan_as_text(logical_plan const& flow) {
  physical_plan const plan(flow);
  std::string text;
  for (operator_node const* node : plan.nodes) {
    text += format_message("{}. {}{}\n   {}", get_node_number(plan, node), node->name,
                           node->location.line() == 0 ? "" : "  [" + describe_location(*node) + "]",
                           describe_node_fields(*node));
    for (char const* separator = "; after "; operator_node const* input : node->inputs)
      text +=
          format_message("{}{}", std::exchange(separator, " and "), get_node_number(plan, input));
    text += '\n';
  }
  for (physical_pipeline const* pipeline : plan.pipelines)
    text += describe_pipeline(plan, *pipeline);
  return text;
}

inline std::string escape_for_dot(std::string_view text) {
  std::string escaped;
  for (char const c : text) {
    if (c == '"' || c == '\\') escaped += '\\';
    escaped += c == '\n' ? "\\n" : c == '&' ? "&amp;" : std::string(1, c);
  }
  return escaped;
}

SLUICE_INLINE std::string format_plan_as_dot(logical_plan const& flow) {
  physical_plan const plan(flow);
  std::string text = "digraph flow {\n  node [shape=box];\n";
  for (operator_node const* node : plan.nodes) {
    std::size_t const number = get_node_number(plan, node);
    text += format_message(
        "  {} [label=\"{}\"];\n", number,
        escape_for_dot(format_message("{}\n{}\n{}", node->name, describe_node_fields(*node),
                                      describe_location(*node))));
    for (operator_node const* input : node->inputs)
      text += format_message("  {} -> {};\n", get_node_number(plan, input), number);
  }
  return text + "}\n";
}

}  // namespace sluice::detail
