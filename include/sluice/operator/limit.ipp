#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <sluice/execution/morsel_turns.hpp>
#include <sluice/operator/limit.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE limit_counter::limit_counter(operator_node& node, std::uint64_t max_rows,
                                           worker_context& context)
    : context_(context), node_(node), max_rows_(max_rows) {
  if (context.limit_turns != nullptr) context.buffering_operators.push_back(this);
}
SLUICE_DEFAULTED limit_counter::~limit_counter() = default;

SLUICE_INLINE void limit_counter::flush_rows() {
  stop_buffering(false);
  if (is_buffering_ || node_.is_finished) throw pipeline_stopped{};
}

SLUICE_INLINE void limit_counter::begin_counting() {
  is_buffering_ =
      context_.limit_turns != nullptr && !context_.limit_turns->is_turn(context_.morsel);
}

SLUICE_INLINE void limit_counter::stop_buffering(bool ends_morsel) {
  morsel_turns* const turns = context_.limit_turns;
  std::size_t row_count = std::exchange(buffered_count_, 0);
  if (is_buffering_ && turns->wait_for_turn(context_.morsel, context_.run.termination())) {
    is_buffering_ = false;
    row_count = admit(row_count);
    finish_if_reached();
  } else if (is_buffering_) {
    row_count = 0;
    context_.error_slot.request_stop();
  }
  if (ends_morsel && turns != nullptr) turns->end_turn(context_.morsel);
  push_buffered(row_count);
  text_.clear();
}

}  // namespace sluice::detail
