#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <sluice/execution/operator_node.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/xxhash.hpp>
#include <sluice/tap/local/local_source.hpp>

// What decides whether work that was done before still holds.
namespace sluice::detail {

inline std::string compute_digest(std::string_view text) {
  XXH128_hash_t const hash = XXH3_128bits(text.data(), text.size());
  return format_message("{}-{}", hash.high64, hash.low64);
}

/// The program and its `arguments`, which are by default all that it was started with.
inline std::optional<std::string> get_program_version(std::optional<std::string> const& arguments) {
  auto const program = find_status("/proc/self/exe");
  if (!program) return std::nullopt;
  if (arguments) return get_version(*program) + *arguments;
  std::string const words = read_small_file("/proc/self/cmdline");
  return get_version(*program) + words.substr(std::min(words.find('\0'), words.size()));
}

/// Whether all the run-time state that leads to `node` is inspectable, or covered by a version.
inline bool has_known_state(operator_node const& node) {
  return node.has_version || (node.state && std::all_of(node.inputs.begin(), node.inputs.end(),
                                                        [](operator_node const* earlier) {
                                                          return has_known_state(*earlier);
                                                        }));
}

/// Of the program, these operators in the order of the plan, and what their sources read. Nothing
/// if a source cannot tell, or if there is opaque state and no `version`.
[[gnu::noinline]] inline std::optional<std::string> compute_fingerprint(
    std::span<operator_node* const> nodes, std::string_view version,
    std::optional<std::string> const& arguments = {}) {
  auto text = get_program_version(arguments);
  if (!text) return std::nullopt;
  for (operator_node const* node : nodes) {
    if (node->inputs.empty() && !node->input_version) return std::nullopt;
    if (version.empty() && (node->consumers.empty() || node == nodes.back()) &&
        !has_known_state(*node))
      return std::nullopt;
    *text +=
        format_message("\n{}{}{}{}{}", node->name, node->location.line(), join_names(node->fields),
                       node->input_version.value_or(""), node->state.value_or("opaque"));
  }
  return compute_digest(text->append("\n").append(version));
}

}  // namespace sluice::detail
