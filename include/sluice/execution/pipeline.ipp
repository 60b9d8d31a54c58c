#pragma once

#include <sluice/execution/pipeline.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE bool physical_pipeline::is_sequential() const {
  return purpose == role::emit && source.count_downstream([](operator_node const& node) {
    return (node.kind == operator_kind::sequential || node.kind == operator_kind::limit) &&
           !node.is_finished;
  }) != 0;
}

SLUICE_INLINE bool physical_pipeline::can_read_ahead() const {
  if (!source.inputs.empty() || source.may_block) return false;
  bool is_past_limit = false;
  for (operator_node const* node = &source; node->consumers.size() == 1;) {
    node = node->consumers[0];
    if (node->kind == operator_kind::limit && !is_past_limit) {
      is_past_limit = true;
    } else if (node->kind == operator_kind::breaker ||
               (node->kind == operator_kind::streaming && node->consumers.empty())) {
      return is_past_limit;
    } else if (node->ends_pipeline() ||
               node->effects >
                   (is_past_limit ? operator_effects::none : operator_effects::row_errors)) {
      return false;
    }
  }
  return false;
}

}  // namespace sluice::detail
