#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include <sluice/operator/join/bloom_filter.hpp>
#include <sluice/operator/row_spool.hpp>

namespace sluice::detail {

/// A join's probe side, where it is read before the table is built. It holds the rows and their
/// errors, in order, and may collect their keys so that the build side can drop all others.
class held_probe_side {
 public:
  /// One worker's rows and errors.
  class writer final : public error_deferrer {
   public:
    /// `row_count` rows are in `rows`. They are consumed by `flush`.
    writer(held_probe_side& target, worker_context& context, text_buffer& rows,
           std::uint64_t& row_count)
        : target_(target),
          context_(context),
          output_(target.spool, context),
          reservation_(context.run.memory(), target.spool.get_store().usage, 2),
          rows_(rows),
          row_count_(row_count) {}

    void add_key(std::uint64_t hash) { hashes_.push_back(hash); }

    void flush() {
      if (row_count_ == 0) return;
      output_.add_block(rows_, row_count_, context_.morsel.get_sequence_number());
      output_.enforce_budget();
      if (!reservation_.try_reserve(hashes_.size() * sizeof(std::uint64_t)))
        target_.collects_keys = false;
      if (!target_.collects_keys) hashes_.clear();
    }

    void defer(morsel_id morsel, trapped_record const& record, row_error const& cause) override {
      flush();
      output_.defer(morsel, record, cause);
    }

    void finish() {
      output_.finish();
      std::scoped_lock const lock(target_.mutex_);
      target_.hashes_.push_back(std::move(hashes_));
    }

   private:
    held_probe_side& target_;
    worker_context& context_;
    row_spool::writer output_;
    memory_reservation reservation_;
    text_buffer& rows_;
    std::uint64_t& row_count_;
    padded_vector<std::uint64_t> hashes_;
  };

  held_probe_side(operator_node& node, run_store& store, std::unique_ptr<byte_consumer> consumer)
      : spool(node, store, std::move(consumer)) {
    store.rows_per_record = row_spool::typical_block_rows;
    store.retention_divisor = 2;
  }

  /// Makes `key_filter` ready, if all keys have been collected.
  void build_key_filter(memory_budget& budget) {
    auto const lists = std::exchange(hashes_, {});
    std::size_t key_count = 0;
    for (auto const& each : lists) key_count += each.size();
    if (!collects_keys || !filter_memory_.try_add(budget, key_count * bloom_filter::bytes_per_key))
      return;
    key_filter.reset(key_count);
    for (auto const& each : lists) {
      for (std::uint64_t const hash : each) key_filter.insert(hash);
    }
  }

  void release_key_filter() {
    key_filter = {};
    filter_memory_.release();
  }

  row_spool spool;
  std::atomic<bool> collects_keys = false;
  bloom_filter key_filter;

 private:
  std::mutex mutex_;
  std::vector<padded_vector<std::uint64_t>> hashes_;
  retained_memory filter_memory_{spool.get_store().usage};
};

}  // namespace sluice::detail
