#pragma once

#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/serial_time.hpp>
#include <sluice/support/assert.hpp>
#include <sluice/support/deferred_work.hpp>
#include <sluice/support/function_ref.hpp>

namespace sluice::detail {

/// A worker's output for one morsel, or for part of one.
class output_batch {
 public:
  output_batch() = default;
  output_batch(output_batch const&) = delete;
  output_batch& operator=(output_batch const&) = delete;
  virtual ~output_batch() = default;

  [[nodiscard]] virtual std::size_t get_bytes() const = 0;
  virtual void clear() = 0;

  /// Writes the contents to their destination. The result is run outside the ordered section.
  virtual deferred_work deliver() = 0;

  /// An empty batch with the same destination.
  [[nodiscard]] virtual std::unique_ptr<output_batch> make_empty() const = 0;
};

/// Delivers the batches that workers produce for one destination, in the order of their morsels. A
/// batch that is early becomes pending, and the worker that fills the gap delivers it. Workers wait
/// only when too many bytes are pending.
class reorder_buffer {
 public:
  /// Submits the last batch of `morsel`. It leaves an empty one in `batch`, perhaps another object.
  [[gnu::noinline]] void submit(run_context& run, morsel_id morsel,
                                std::unique_ptr<output_batch>& batch) {
    std::size_t const max_pending_bytes = 4 * run.options().piece_bytes * run.options().threads;
    std::unique_lock lock(mutex_);
    if (!wait_until(run, lock,
                    [&] { return is_next(morsel) || pending_bytes_ < max_pending_bytes; })) {
      batch->clear();
    } else if (is_next(morsel)) {
      deliver_from(run, lock, morsel, *batch);
    } else {
      add_pending(morsel, batch);
    }
  }

  /// Delivers and clears an earlier batch of a morsel whose output is too large to be pending.
  [[gnu::noinline]] void flush(run_context& run, morsel_id morsel, output_batch& batch) {
    run.throw_if_cancelled();
    std::unique_lock lock(mutex_);
    bool const is_running = wait_until(run, lock, [&] { return is_next(morsel); });
    lock.unlock();
    if (is_running) deliver(run, batch);
    batch.clear();
  }

 private:
  struct pending_batch {
    morsel_id morsel;
    std::unique_ptr<output_batch> batch;
  };

  [[nodiscard]] bool is_next(morsel_id morsel) const { return morsel.is_next(next_); }

  /// Returns false if the run has been aborted, and the output no longer matters.
  bool wait_until(run_context& run, std::unique_lock<std::mutex>& lock,
                  function_ref<bool()> predicate) {
    return changed_.wait(lock, run.termination().get_abort_token(), predicate) &&
           !run.termination().is_aborted();
  }

  void add_pending(morsel_id morsel, std::unique_ptr<output_batch>& batch) {
    SLUICE_ASSERT(morsel.get_sequence_number() > next_.get_sequence_number());
    SLUICE_ASSERT(!pending_.contains(morsel.get_sequence_number()));
    if (spares_.empty()) spares_.push_back(batch->make_empty());
    pending_bytes_ += batch->get_bytes();
    pending_[morsel.get_sequence_number()] = {morsel,
                                              std::exchange(batch, std::move(spares_.back()))};
    spares_.pop_back();
  }

  static deferred_work deliver(run_context& run, output_batch& batch) {
    serial_time::span const timed(run.serial());
    return batch.deliver();
  }

  /// Only the worker that holds the next morsel delivers, so it needs no lock while it does.
  void deliver_from(run_context& run, std::unique_lock<std::mutex>& lock, morsel_id morsel,
                    output_batch& first) {
    std::vector<std::unique_ptr<output_batch>> delivered;
    deferred_work remaining;
    std::size_t delivered_bytes = 0;
    for (output_batch* batch = &first;;) {
      lock.unlock();
      remaining.take_over(deliver(run, *batch));
      lock.lock();
      auto const following = pending_.find(morsel.next().get_sequence_number());
      if (following == pending_.end()) break;
      morsel = following->second.morsel;
      batch = delivered.emplace_back(std::move(following->second.batch)).get();
      pending_.erase(following);
      delivered_bytes += batch->get_bytes();
    }
    next_ = morsel.next();
    changed_.notify_all();
    lock.unlock();
    remaining.finish();
    first.clear();
    lock.lock();
    pending_bytes_ -= delivered_bytes;
    changed_.notify_all();
    // A spare keeps the capacity of the largest batch that it has held, so only a few are kept.
    for (; !delivered.empty() && spares_.size() < run.options().threads; delivered.pop_back()) {
      spares_.emplace_back(std::move(delivered.back()))->clear();
    }
  }

  std::mutex mutex_;
  std::condition_variable_any changed_;
  morsel_id next_;
  std::map<std::uint64_t, pending_batch> pending_;
  std::size_t pending_bytes_ = 0;
  std::vector<std::unique_ptr<output_batch>> spares_;
};

}  // namespace sluice::detail
