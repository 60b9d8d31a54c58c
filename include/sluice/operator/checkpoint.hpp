#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <sluice/execution/executor.hpp>
#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/pipeline.hpp>
#include <sluice/execution/reorder_buffer.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operator/checkpoint_file.hpp>
#include <sluice/operator/serialized_rows.hpp>
#include <sluice/pipe/checkpoint.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/support/deferred_work.hpp>
#include <sluice/support/file_descriptor.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/text_buffer.hpp>

namespace sluice::detail {

/// A pipeline breaker whose rows go to a file, and the pipeline that reads them from there. If the
/// file is reused, the operator needs no rows, and so the pipelines that lead only here are
/// skipped.
class checkpoint_operator final : public physical_pipeline, public byte_sink {
 public:
  checkpoint_operator(operator_node& node, checkpoint_stage const& declared,
                      std::unique_ptr<byte_consumer> consumer)
      : physical_pipeline(node), stage(declared), consumer_(std::move(consumer)) {}

  // The executor calls one of these two before any pipeline.
  void reuse_file(file_descriptor file, std::size_t header_bytes) {
    reused_file_ = std::move(file);
    header_bytes_ = header_bytes;
    source.is_finished = true;
  }
  void write_file(std::unique_ptr<checkpoint_writer> writer, std::size_t header_bytes,
                  bool is_reusable) {
    writer_ = std::move(writer);
    header_bytes_ = header_bytes;
    is_reusable_ = is_reusable;
  }

  std::unique_ptr<byte_sink_state> make_sink_state(worker_context& context) override {
    return make_as<byte_sink_state, sink_state>(*this, context);
  }

  void execute(run_context& run) override {
    // It is not kept if a run that reused it would lose the records that this one trapped.
    bool const is_kept =
        is_reusable_ && run.report().records_trapped + run.report().rows_trapped == 0;
    block_source blocks{
        {writer_ ? writer_->finish(is_kept) : std::move(reused_file_), header_bytes_}};
    block_forwarder const forwarder{consumer_.get()};
    run.meter().begin(source.name, 0, false);
    run_workers(*this, run, block_source::get_max_workers(), [&](worker_context& context) {
      return make_as<pipeline_worker, fused_worker<block_source, block_forwarder>>(
          blocks, forwarder, context);
    });
  }

  checkpoint_stage const& stage;

 private:
  struct block_batch final : output_batch {
    explicit block_batch(checkpoint_writer* target) : writer(target) {}

    [[nodiscard]] std::size_t get_bytes() const override { return bytes.size(); }
    void clear() override {
      bytes.clear();
      row_count = 0;
    }
    deferred_work deliver() override {
      if (writer != nullptr && row_count != 0) writer->write(bytes.view(), row_count);
      return {};
    }
    [[nodiscard]] std::unique_ptr<output_batch> make_empty() const override {
      return make_as<output_batch, block_batch>(writer);
    }

    checkpoint_writer* writer;
    text_buffer bytes;
    std::uint64_t row_count = 0;
  };

  class sink_state final : public byte_sink_state {
   public:
    sink_state(checkpoint_operator& global, worker_context& context)
        : byte_sink_state(4 * context.run.options().piece_bytes),
          global_(global),
          context_(context),
          batch_(make_as<output_batch, block_batch>(global.writer_.get())) {}

    void begin_morsel(morsel_id /*morsel*/) override {}
    void flush() override { global_.order_.flush(context_.run, context_.morsel, fill_batch()); }
    void end_morsel() override {
      fill_batch();
      global_.order_.submit(context_.run, context_.morsel, batch_);
    }
    void finish() override {}

   private:
    block_batch& fill_batch() {
      auto& batch = static_cast<block_batch&>(*batch_);
      if (global_.writer_) global_.source.row_count += row_count;
      std::swap(batch.bytes, buffer);
      batch.row_count = std::exchange(row_count, 0);
      return batch;
    }

    checkpoint_operator& global_;
    worker_context& context_;
    std::unique_ptr<output_batch> batch_;
  };

  struct block_source {
    static std::size_t get_max_workers() { return SIZE_MAX; }

    struct reader {
      reader(block_source& source, worker_context& /*context*/) : file(source.file) {}

      bool claim(morsel_id& morsel) { return file.claim(morsel, header, offset); }
      void read(block_forwarder::local_state& push) {
        push(row_of<block_forwarder::input>{
            std::in_place, {file.read(header, offset, storage), header.bytes}, header.rows});
      }
      void finish() {}

      checkpoint_reader& file;
      block_header header{};
      std::uint64_t offset = 0;
      text_buffer storage{};
    };

    checkpoint_reader file;
  };

  std::unique_ptr<byte_consumer> consumer_;
  reorder_buffer order_;
  std::unique_ptr<checkpoint_writer> writer_;
  file_descriptor reused_file_;
  std::size_t header_bytes_ = 0;
  bool is_reusable_ = false;
};

}  // namespace sluice::detail
