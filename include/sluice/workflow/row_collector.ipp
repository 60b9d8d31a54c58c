#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include <sluice/execution/morsel.hpp>
#include <sluice/plan/physical_plan.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/threads.hpp>
#include <sluice/workflow/flow_executor.hpp>
#include <sluice/workflow/row_collector.hpp>

namespace sluice::detail {

struct row_collector::state {
  struct block {
    std::size_t buffer_index;
    std::size_t offset;
    std::size_t row_count;
    std::size_t first_index = 0;
  };

  class worker final : public byte_sink_state {
   public:
    explicit worker(state& collected)
        : byte_sink_state(SIZE_MAX),
          collected_(collected),
          buffer_index_(collected.buffers.size()) {
      collected.buffers.emplace_back();
    }

    void begin_morsel(morsel_id morsel) override {
      sequence_number_ = morsel.get_sequence_number();
      offset_ = buffer.size();
    }
    void flush() override {}
    void end_morsel() override {
      std::scoped_lock const lock(collected_.mutex);
      collected_.blocks.emplace(sequence_number_,
                                block{buffer_index_, offset_, std::exchange(row_count, 0)});
    }
    void finish() override {
      std::scoped_lock const lock(collected_.mutex);
      collected_.buffers[buffer_index_] = std::move(buffer);
    }

   private:
    state& collected_;
    std::size_t buffer_index_;
    std::uint64_t sequence_number_ = 0;
    std::size_t offset_ = 0;
  };

  std::mutex mutex;
  std::vector<text_buffer> buffers;
  std::map<std::uint64_t, block> blocks;  ///< By sequence number.
  std::size_t thread_count = 1;
};

SLUICE_INLINE row_collector::row_collector() : state_(std::make_unique<state>()) {}

SLUICE_DEFAULTED row_collector::~row_collector() = default;

SLUICE_INLINE std::size_t row_collector::run(logical_plan const& flow, run_options const& options) {
  physical_plan plan(flow);
  flow_executor(plan, options).execute();
  std::size_t row_count = 0;
  for (auto& [sequence_number, block] : state_->blocks)
    block.first_index = std::exchange(row_count, row_count + block.row_count);
  return row_count;
}

SLUICE_INLINE void row_collector::read_blocks(block_reader read) const {
  std::vector<state::block> blocks;
  blocks.reserve(state_->blocks.size());
  for (auto const& [sequence_number, block] : state_->blocks) blocks.push_back(block);
  parallel_for(blocks.size(), state_->thread_count, [&](std::size_t index) {
    state::block const& block = blocks[index];
    read(block.first_index, block.row_count,
         state_->buffers[block.buffer_index].view().data() + block.offset);
  });
}

SLUICE_INLINE std::unique_ptr<byte_sink_state> row_collector::make_sink_state(
    worker_context& context) {
  std::scoped_lock const lock(state_->mutex);
  state_->thread_count = context.run.options().threads;
  return make_as<byte_sink_state, state::worker>(*state_);
}

}  // namespace sluice::detail
