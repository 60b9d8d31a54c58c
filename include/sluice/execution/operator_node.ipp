#pragma once

#include <algorithm>

#include <sluice/execution/operator_node.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE void operator_node::add_input(operator_node& input) {
  input.consumers.push_back(this);
  inputs.push_back(&input);
}

SLUICE_INLINE operator_node& operator_node::find_source() {
  return inputs.empty() ? *this : inputs[0]->find_source();
}

SLUICE_INLINE bool operator_node::has_active_consumer() const {
  return std::ranges::any_of(consumers, [](operator_node const* consumer) {
    return !consumer->is_finished &&
           (consumer->consumers.empty() || consumer->has_active_consumer());
  });
}

SLUICE_INLINE std::size_t operator_node::count_downstream(
    function_ref<bool(operator_node const&)> predicate) const {
  std::size_t count = 0;
  for (operator_node const* consumer : consumers) {
    count += predicate(*consumer) ? 1 : 0;
    if (!consumer->ends_pipeline()) count += consumer->count_downstream(predicate);
  }
  return count;
}

SLUICE_INLINE bool operator_node::is_on_linear_path() const {
  if (consumers.size() != 1) return false;
  if (inputs.empty() || kind == operator_kind::breaker) return true;
  return (inputs.size() == 1 || kind == operator_kind::streaming_join) &&
         inputs[0]->is_on_linear_path();
}

SLUICE_INLINE bool operator_node::streams_into_limit() const {
  return std::ranges::any_of(consumers, [](operator_node const* consumer) {
    return consumer->kind == operator_kind::limit ||
           (consumer->kind != operator_kind::breaker && consumer->streams_into_limit());
  });
}

SLUICE_INLINE bool operator_node::has_observable_order() const {
  return std::ranges::any_of(consumers, [](operator_node const* consumer) {
    return !consumer->ignores_input_order &&
           (consumer->kind != operator_kind::streaming ||
            consumer->effects != operator_effects::none || consumer->has_observable_order());
  });
}

SLUICE_INLINE void operator_node::append_with_ancestors(std::vector<operator_node*>& sorted) {
  if (std::find(sorted.begin(), sorted.end(), this) != sorted.end()) return;
  for (operator_node* input : inputs) input->append_with_ancestors(sorted);
  sorted.push_back(this);
}

}  // namespace sluice::detail
