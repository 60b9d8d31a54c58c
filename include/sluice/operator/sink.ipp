#pragma once

#include <sluice/execution/reorder_buffer.hpp>
#include <sluice/operator/file_sink.hpp>
#include <sluice/operator/partition_batch.hpp>
#include <sluice/operator/sink.hpp>
#include <sluice/scheme/partition.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/make_as.hpp>

namespace sluice::detail {

SLUICE_INLINE sink_writer::sink_writer(file_sink& sink, worker_context& context)
    : max_bytes(sink.receiver != nullptr ? 0 : 5 * context.run.options().piece_bytes),
      counter(sink.node),
      state_(new state{sink, context, sink.get_output().make_encoder(),
                       make_as<output_batch, sink_batch>(sink)}) {}

SLUICE_DEFAULTED sink_writer::~sink_writer() = default;

SLUICE_INLINE bool sink_writer::move_to_partition(erased_row fields) {
  // Values that print alike share a directory. No UTF-8 has the bytes that end them here.
  text_buffer& key = state_->partition_key;
  key.clear();
  for (erased_field const& each : fields) {
    if (each.value != nullptr) each.print(each.value, key);
    key.push_back(each.value == nullptr ? '\xFE' : '\xFF');
  }
  partition_batch& partitions = state_->get_batch().partitions;
  partitions.append(key.view(), [&] { return format_partition_path(fields); }, text.view());
  text.clear();
  return partitions.size() > max_bytes;
}

SLUICE_INLINE void sink_writer::flush(erased_row last_row) {
  auto& [sink, context, encoder, batch, partition_key] = *state_;
  if (sink.receiver != nullptr) {
    sink.receiver->receive(last_row, context);
    text.clear();
    batch->clear();
    return;
  }
  encoder.encode(text);
  std::swap(text, state_->get_batch().text);
  sink.get_output().order.flush(context.run, context.morsel, *batch);
  std::swap(text, state_->get_batch().text);
}

SLUICE_INLINE void sink_writer::end_morsel() {
  auto& [sink, context, encoder, batch, partition_key] = *state_;
  encoder.encode(text);
  std::swap(text, state_->get_batch().text);
  sink.get_output().order.submit(context.run, context.morsel, batch);
  std::swap(text, state_->get_batch().text);
}

SLUICE_INLINE void sink_writer::finish() {
  state_->context.counts.rows_written += counter.get_count();
}

SLUICE_INLINE output_layout const& get_layout(file_sink const& sink) { return sink.layout; }

}  // namespace sluice::detail
