#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/exchange/byte_runs.hpp>
#include <sluice/exchange/run_store.hpp>
#include <sluice/operator/join/build_chunks.hpp>
#include <sluice/operator/join/join_table.hpp>
#include <sluice/support/threads.hpp>

namespace sluice::detail {

/// A join's build side in memory, from which its table is built with no sort.
///
/// One partition's keys are grouped within the cache, and fill one stretch of the table.
class build_partitions {
 public:
  build_partitions(run_store& runs, byte_key_kind kind) : store(runs), key_kind(kind) {}

  /// Of the rows here and those in the store.
  [[nodiscard]] run_statistics get_statistics() const {
    run_statistics total = store.statistics;
    for (build_chunk_list const& each : lists_) {
      total.row_count += each.row_count;
      total.key_count += each.row_count;
      total.text_bytes += each.storage.size() - each.row_count * sizeof(build_row_header);
    }
    return total;
  }

  [[nodiscard]] std::size_t get_retained_bytes() const {
    return memory_.size() + store.retained.size();
  }

  void move_to_store(run_context& run) {
    parallel_for(lists_.size(), run.options().threads, [&](std::size_t index) {
      worker_context context{run};
      byte_run_writer runs(store, key_kind, context);
      lists_[index].move_to(runs);
      runs.end_morsel();
      runs.finish();
      run.add_counts(context.counts);
    });
    clear();
  }

  /// Fills `table` with the rows here. Those of one key stay in input order.
  void fill_table(any_join_table& table, run_context& run) {
    for (build_chunk_list const& list : lists_) {
      for (build_chunk const& each : list.chunks) ordered_chunks_.push_back(&each);
    }
    std::stable_sort(ordered_chunks_.begin(), ordered_chunks_.end(),
                     [](build_chunk const* a, build_chunk const* b) {
                       return a->sequence_number < b->sequence_number;
                     });
    std::size_t const row_count = get_statistics().row_count;
    std::size_t const thread_count =
        std::min<std::size_t>(run.options().threads, row_count / run.get_morsel_rows() + 1);

    auto const for_each_partition = [&](std::size_t thread, auto visit) {
      for (std::size_t partition = thread; partition < build_partition_count;
           partition += thread_count) {
        run.throw_if_cancelled();
        visit(partition);
      }
    };

    std::array<std::size_t, build_partition_count> key_counts{};
    parallel_for(thread_count, thread_count, [&](std::size_t thread) {
      padded_vector<char*> slots;
      for_each_partition(thread, [&](std::size_t partition) {
        key_counts[partition] = number_keys(partition, slots);
      });
    });
    table.reserve(std::accumulate(key_counts.begin(), key_counts.end(), std::size_t{0}), row_count);
    parallel_for(thread_count, thread_count, [&](std::size_t thread) {
      auto const builder = table.make_builder();
      for_each_partition(thread, [&](std::size_t partition) {
        insert_partition(partition, key_counts[partition], *builder);
      });
      builder->flush();
    });
  }

  void clear() {
    ordered_chunks_.clear();
    lists_.clear();
    memory_.release();
  }

  /// Takes `rows`, if they leave memory for the table.
  bool try_add(memory_budget& budget, build_chunk_list& rows) {
    std::scoped_lock const lock(mutex_);
    if (get_retained_bytes() + rows.get_bytes() >
            budget.get_max_retained() / store.retention_divisor ||
        !memory_.try_add(budget, rows.get_bytes()))
      return false;
    if (rows.row_count != 0) lists_.push_back(std::move(rows));
    return true;
  }

  run_store& store;
  byte_key_kind key_kind;

 private:
  [[nodiscard]] std::size_t count_rows(std::size_t partition) const {
    std::size_t row_count = 0;
    for (build_chunk_list const& each : lists_) row_count += each.row_counts[partition];
    return row_count;
  }

  void for_each_row(std::size_t partition, auto visit) const {
    constexpr std::size_t lookahead = 2;
    for (std::size_t index = 0; index < ordered_chunks_.size(); ++index) {
      build_chunk const& upcoming =
          *ordered_chunks_[std::min(index + lookahead, ordered_chunks_.size() - 1)];
      prefetch(reinterpret_cast<std::array<char, 448> const*>(upcoming.bytes +
                                                              upcoming.offsets[partition]));
      ordered_chunks_[index]->for_each_row(partition, partition + 1, visit);
    }
  }

  /// Sets each row's `index`, and returns the number of distinct keys. A slot holds a key's first
  /// row.
  std::uint32_t number_keys(std::size_t partition, padded_vector<char*>& slots) const {
    slots.resize(std::bit_ceil(2 * count_rows(partition)));
    std::fill(slots.begin(), slots.end(), nullptr);
    std::size_t const mask = slots.size() - 1;
    std::uint32_t key_count = 0;
    for_each_row(partition, [&](build_row row) {
      std::uint32_t const hash = row.get_header().hash;
      std::size_t slot = hash & mask;
      while (slots[slot] != nullptr && (build_row{slots[slot]}.get_header().hash != hash ||
                                        build_row{slots[slot]}.get_key() != row.get_key()))
        slot = (slot + 1) & mask;
      bool const is_new = slots[slot] == nullptr;
      row.set_index(is_new ? key_count++ : build_row{slots[slot]}.get_header().index);
      if (is_new) slots[slot] = row.start;
    });
    return key_count;
  }

  void insert_partition(std::size_t partition, std::size_t key_count,
                        any_join_table::builder& builder) const {
    std::size_t const row_count = count_rows(partition);
    if (key_count == row_count) {
      for_each_row(partition, [&](build_row row) {
        byte_record const record = row.to_record();
        builder.insert(row.get_key(), {&record, 1});
      });
      return;
    }
    std::vector<std::size_t> offsets(key_count);
    std::vector<std::string_view> keys(key_count);
    for_each_row(partition, [&](build_row row) {
      ++offsets[row.get_header().index];
      keys[row.get_header().index] = row.get_key();
    });
    std::exclusive_scan(offsets.begin(), offsets.end(), offsets.begin(), std::size_t{0});
    padded_vector<byte_record> records(row_count);
    for_each_row(partition, [&](build_row row) {
      records[offsets[row.get_header().index]++] = row.to_record();
    });
    for (std::size_t index = 0, begin = 0; index < key_count; begin = offsets[index++])
      builder.insert(keys[index], {&records[begin], offsets[index] - begin});
  }

  std::mutex mutex_;
  std::vector<build_chunk_list> lists_;
  std::vector<build_chunk const*> ordered_chunks_;
  retained_memory memory_{store.usage};
};

}  // namespace sluice::detail
