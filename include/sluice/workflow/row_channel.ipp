#pragma once

#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <utility>
#include <vector>

#include <sluice/plan/physical_plan.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/threads.hpp>
#include <sluice/workflow/flow_executor.hpp>
#include <sluice/workflow/row_channel.hpp>

namespace sluice::detail {

/// A `reorder_buffer` would drop the rows before a failure, which a reader must get.
struct row_channel::state {
  struct pending_block {
    morsel_id morsel;
    bool ends_morsel = false;
    std::size_t row_count = 0;
    text_buffer bytes{};

    [[nodiscard]] std::size_t get_cost() const { return bytes.size() + sizeof *this; }
  };

  class worker final : public byte_sink_state {
   public:
    worker(state& channel, run_context& run)
        : byte_sink_state(run.options().piece_bytes / 4), channel_(channel), run_(run) {}
    worker(worker const&) = delete;
    worker& operator=(worker const&) = delete;

    /// Rows are left only where the morsel has failed.
    ~worker() override {
      try {
        std::scoped_lock const lock(channel_.mutex);
        if (row_count != 0) enqueue(false);
      } catch (...) {  // NOLINT(bugprone-empty-catch): the failure is reported.
      }
    }

    void begin_morsel(morsel_id morsel) override { morsel_ = morsel; }
    void flush() override { submit(false); }
    void end_morsel() override { submit(true); }
    void finish() override {}

   private:
    void submit(bool ends_morsel) {
      constexpr std::chrono::milliseconds poll_interval(20);
      std::size_t const max_bytes = 4 * run_.options().piece_bytes * run_.options().threads;
      std::unique_lock lock(channel_.mutex);
      while (!channel_.is_closed && channel_.pending_bytes >= max_bytes &&
             (channel_.has_next_block() || !morsel_.is_next(channel_.expected))) {
        run_.throw_if_cancelled();
        if (run_.termination().is_aborted() && run_.termination().has_stopped_by(morsel_))
          throw cancelled();
        channel_.changed.wait_for(lock, poll_interval);
      }
      enqueue(ends_morsel);
    }

    void enqueue(bool ends_morsel) {
      pending_block added{morsel_, ends_morsel, std::exchange(row_count, 0)};
      if (!channel_.is_closed) {
        if (added.row_count != 0) added.bytes = std::exchange(buffer, channel_.take_spare());
        channel_.pending_bytes += added.get_cost();
        channel_.pending.emplace(morsel_.get_sequence_number(), std::move(added));
        channel_.changed.notify_all();
      }
      buffer.clear();
      buffer.prepare(1);
    }

    state& channel_;
    run_context& run_;
    morsel_id morsel_;
  };

  [[nodiscard]] bool has_next_block() const {
    return !pending.empty() && pending.begin()->second.morsel.is_next(expected);
  }

  text_buffer take_spare() {
    if (spares.empty()) return {};
    text_buffer spare = std::move(spares.back());
    spares.pop_back();
    return spare;
  }

  void execute() {
    try {
      std::stop_callback const forward_stop(options.stop, [this] { stop_source.request_stop(); });
      run_options stoppable = options;
      stoppable.stop = stop_source.get_token();
      report = flow_executor(*plan, stoppable).execute();
    } catch (...) {
      failure = std::current_exception();
    }
    std::scoped_lock const lock(mutex);
    has_ended = true;
    changed.notify_all();
  }

  void stop_reading(bool cancels) {
    if (cancels) stop_source.request_stop();
    {
      std::scoped_lock const lock(mutex);
      is_closed = true;
      changed.notify_all();
    }
    if (producer.joinable()) producer.join();
  }

  std::unique_ptr<physical_plan> plan;
  run_options options;
  std::stop_source stop_source;
  std::jthread producer;
  std::optional<run_report> report;
  std::exception_ptr failure;
  pending_block current;

  std::mutex mutex;
  std::condition_variable changed;
  std::multimap<std::uint64_t, pending_block> pending;  ///< By sequence number.
  std::vector<text_buffer> spares;
  std::size_t pending_bytes = 0;
  morsel_id expected;
  bool is_closed = false;
  bool has_ended = false;
};

SLUICE_INLINE row_channel::row_channel() : state_(std::make_unique<state>()) {}

SLUICE_INLINE row_channel::~row_channel() { state_->stop_reading(true); }

SLUICE_INLINE void row_channel::set_flow(logical_plan const& flow, run_options const& options) {
  state_->plan = std::make_unique<physical_plan>(flow);
  state_->options = options;
}

SLUICE_INLINE row_channel::block row_channel::read() {
  state& channel = *state_;
  if (channel.options.stop.stop_requested()) throw cancelled();
  if (!channel.producer.joinable())
    channel.producer = try_start_thread([&channel] { channel.execute(); });
  if (!channel.producer.joinable()) fail("cannot start a thread to run the flow");
  std::unique_lock lock(channel.mutex);
  do {
    if (channel.current.row_count != 0)
      channel.spares.push_back(std::exchange(channel.current, {}).bytes);
    channel.changed.wait(lock, [&] { return channel.has_next_block() || channel.has_ended; });
    if (!channel.has_next_block()) {
      if (channel.failure) std::rethrow_exception(channel.failure);
      return {};
    }
    channel.current = std::move(channel.pending.extract(channel.pending.begin()).mapped());
    channel.pending_bytes -= channel.current.get_cost();
    channel.expected =
        channel.current.ends_morsel ? channel.current.morsel.next() : channel.current.morsel;
    channel.changed.notify_all();
  } while (channel.current.row_count == 0);
  return {channel.current.bytes.view().data(), channel.current.row_count};
}

SLUICE_INLINE std::optional<run_report> row_channel::close() {
  bool const has_trap = state_->plan && state_->plan->trap;
  state_->stop_reading(!has_trap);
  if (has_trap && state_->failure) std::rethrow_exception(state_->failure);
  return state_->report;
}

SLUICE_INLINE std::unique_ptr<byte_sink_state> row_channel::make_sink_state(
    worker_context& context) {
  return make_as<byte_sink_state, state::worker>(*state_, context.run);
}

}  // namespace sluice::detail
