#pragma once

#include <sluice/operator/join/build_writer.hpp>
#include <sluice/operator/join/hash_join.hpp>
#include <sluice/operator/join/hash_join_state.hpp>
#include <sluice/operator/row_spool.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

struct build_input::state : build_writer {
  using build_writer::build_writer;
};

SLUICE_INLINE build_input::build_input(hash_join_state& join, worker_context& context)
    : seed_(join.get_seed()),
      probe_keys_(join.held.key_filter.is_ready() ? &join.held.key_filter : nullptr),
      state_(std::make_unique<state>(join.build_rows, context)) {}

SLUICE_DEFAULTED build_input::~build_input() = default;

SLUICE_INLINE text_buffer& build_input::begin_row(std::uint64_t hash, std::string_view key) {
  return state_->begin_row(hash, key);
}
SLUICE_INLINE void build_input::end_row() { state_->end_row(); }
SLUICE_INLINE void build_input::end_morsel() { state_->end_chunk(); }
SLUICE_INLINE void build_input::finish() { state_->finish(); }

SLUICE_INLINE join_prober::join_prober(worker_context& context)
    : context_(context), first_downstream_(context.buffering_operators.size() + 1) {
  context.buffering_operators.push_back(this);
}

SLUICE_DEFAULTED join_prober::~join_prober() = default;

SLUICE_INLINE void join_prober::consume(std::string_view bytes, std::uint64_t /*row_count*/) {
  if (load<match_kind>(bytes.data()) != match_kind::stored_rows) {
    consume_pair(bytes);
    return;
  }
  char const* cursor = bytes.data() + sizeof(match_kind);
  auto const stored = read_value<stored_build_rows>(cursor);
  std::string_view const probe_row(cursor, bytes.end());
  stored.for_each_row(build_rows_, [&](std::string_view build_row) {
    pair_.clear();
    write_value(match_kind::one_row, pair_);
    pair_.append_padded(probe_row);
    pair_.append_padded(build_row);
    consume_pair(pair_.view());
  });
}

SLUICE_INLINE void join_prober::adapt_filter(std::uint64_t row_count, std::size_t passed_count) {
  std::uint64_t const tested_count = row_count - std::exchange(counted_rows_, row_count);
  if (uses_filter_ && 5 * passed_count > 2 * tested_count)
    next_filter_trial_ = row_count + 64 * passed_count;
  uses_filter_ = row_count >= next_filter_trial_;
}

SLUICE_INLINE void join_prober::begin_batch() {
  record_error_ = context_.error_slot.take();
  outer_deferrer_ = context_.deferrer;
  if (deferrer != nullptr) context_.deferrer = deferrer;
}

SLUICE_INLINE void join_prober::end_batch() {
  context_.deferrer = outer_deferrer_;
  context_.error_slot = record_error_.take();
  text_.clear();
}

struct probe_input::state {
  state(hash_join_state& join, worker_context& worker) : context(worker), counter(join.node) {}

  /// Rows and deferred errors are numbered together.
  std::uint64_t take_row_number() {
    std::uint64_t const row_number = counter.add();
    return errors ? errors->next_row_number++ : row_number;
  }

  worker_context& context;
  row_counter counter;
  std::unique_ptr<row_spool::writer> errors;
  std::unique_ptr<byte_run_writer> rows;
  std::unique_ptr<held_probe_side::writer> held;
  std::uint64_t held_count = 0;
};

SLUICE_INLINE probe_input::probe_input(hash_join_state& join, worker_context& context)
    : seed_(join.get_seed()),
      is_holding_(join.holds_probe_side && context.source != &join.node),
      state_(std::make_unique<state>(join, context)) {
  if (is_holding_) {
    state_->held = std::make_unique<held_probe_side::writer>(join.held, context, held_rows_,
                                                             state_->held_count);
    collects_keys_ = join.held.collects_keys;
    // Where both sides come from the same rows, their errors come before the join.
    if (join.node.kind != operator_kind::streaming_join) return;
    context.deferrer = state_->held.get();
    context.defers_fatal_errors = true;
    return;
  }
  if (join.defers_errors) state_->errors = std::make_unique<row_spool::writer>(join.spool, context);
  if (join.node.has_join_table) {
    prober_ = join.spool.get_consumer().make_state(context);
    static_cast<join_prober&>(*prober_).deferrer = state_->errors.get();
    return;
  }
  state_->rows = std::make_unique<byte_run_writer>(join.probe_store, join.key_kind, context);
  if (!join.defers_errors) return;
  context.deferrer = state_->errors.get();
  context.defers_fatal_errors = true;
}

SLUICE_DEFAULTED probe_input::~probe_input() = default;

SLUICE_INLINE void probe_input::begin_morsel(morsel_id morsel) {
  if (prober_) prober_->begin_morsel(morsel);
}

SLUICE_INLINE text_buffer& probe_input::begin_row() {
  write_value(state_->context.morsel.get_sequence_number(), state_->rows->buffer);
  return state_->rows->buffer;
}

SLUICE_INLINE void probe_input::end_row(std::string_view key) {
  state_->rows->append(key, state_->take_row_number());
}

SLUICE_INLINE void probe_input::add_held_key(std::uint64_t hash) { state_->held->add_key(hash); }

SLUICE_INLINE void probe_input::hold_row() {
  ++state_->held_count;
  if (held_rows_.size() >= row_spool::block_bytes) state_->held->flush();
}

SLUICE_INLINE void probe_input::end_morsel() {
  if (prober_) {
    prober_->end_morsel();
  } else if (is_holding_) {
    state_->held->flush();
  } else {
    state_->rows->end_morsel();
  }
}

SLUICE_INLINE void probe_input::finish() {
  if (prober_) {
    prober_->finish();
  } else if (is_holding_) {
    state_->held->finish();
  } else {
    state_->rows->finish();
  }
  if (state_->errors) state_->errors->finish();
}

}  // namespace sluice::detail
