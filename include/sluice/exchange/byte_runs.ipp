#pragma once

#include <bit>
#include <utility>

#include <sluice/exchange/byte_run_types.hpp>
#include <sluice/exchange/byte_runs.hpp>
#include <sluice/exchange/run_store.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

/// One of the two is null.
struct byte_run_writer::state {
  std::unique_ptr<word_exchange::sink::local_state> word_sink;
  std::unique_ptr<text_exchange::sink::local_state> text_sink;
};

SLUICE_INLINE byte_run_writer::byte_run_writer(run_store& store, byte_key_kind key_kind,
                                               worker_context& context)
    : state_(std::make_unique<state>()) {
  if (key_kind == byte_key_kind::word) {
    state_->word_sink =
        std::make_unique<word_exchange::sink::local_state>(word_exchange::sink{&store}, context);
  } else {
    state_->text_sink =
        std::make_unique<text_exchange::sink::local_state>(text_exchange::sink{&store}, context);
  }
  buffer.prepare(1);
}

SLUICE_DEFAULTED byte_run_writer::~byte_run_writer() = default;

SLUICE_INLINE void byte_run_writer::append(std::uint64_t key, std::uint64_t order) {
  (*state_->word_sink)(
      row_of<word_exchange::sink::input>{std::in_place, key, order, buffer.view()});
  buffer.clear();
}

SLUICE_INLINE void byte_run_writer::append(std::string_view key, std::uint64_t order) {
  if (state_->word_sink) {
    append(std::byteswap(load(key.data())), order);
    return;
  }
  (*state_->text_sink)(
      row_of<text_exchange::sink::input>{std::in_place, key, order, buffer.view()});
  buffer.clear();
}

SLUICE_INLINE void byte_run_writer::end_morsel() {
  state_->word_sink ? state_->word_sink->end_morsel() : state_->text_sink->end_morsel();
}

SLUICE_INLINE void byte_run_writer::finish() {
  state_->word_sink ? state_->word_sink->finish() : state_->text_sink->finish();
}

}  // namespace sluice::detail
