#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>

#include <sluice/support/hash.hpp>

namespace sluice::detail {

/// `Table`s that all workers fill, each with the keys of some hashes. A key is then stored and
/// sorted once, where tables of their own would hold it once for each worker.
template <class Table>
class table_partitions {
 public:
  explicit table_partitions(unsigned thread_count)
      : count_(std::min(2 * std::bit_ceil(thread_count), max_count)) {}

  [[nodiscard]] std::size_t size() const { return count_; }
  /// Of all its tables, as `Table::bytes`.
  [[nodiscard]] std::size_t get_bytes() const { return bytes_; }

  /// Calls `use` with a table, which no other thread then has.
  void with_table(std::size_t index, auto use) {
    partition& each = partitions_[index];
    // A batch holds a table for less time than it takes to sleep and wake.
    constexpr int max_attempts = 100;
    std::unique_lock lock(each.mutex, std::defer_lock);
    for (int attempt = 0; !lock.try_lock(); ++attempt) {
      if (attempt == max_attempts) {
        lock.lock();
        break;
      }
      std::this_thread::yield();
    }
    if (!each.table) each.table = std::make_unique<Table>(seed);
    use(*each.table);
    std::size_t const bytes = each.table->size() == 0 ? 0 : each.table->bytes();
    bytes_ += bytes - std::exchange(each.bytes, bytes);
  }

  /// The workers' own tables have it too, since a long key holds its hash.
  std::uint64_t seed = generate_seed();
  std::atomic<unsigned> worker_count = 0;
  /// Whether workers may add rows. It is closed once it has outgrown the memory budget.
  std::atomic<bool> is_open = true;

 private:
  struct partition {
    std::mutex mutex;
    std::unique_ptr<Table> table;
    std::size_t bytes = 0;
  };

  static constexpr unsigned max_count = 64;

  std::size_t count_;
  std::array<partition, max_count> partitions_;
  std::atomic<std::size_t> bytes_ = 0;
};

}  // namespace sluice::detail
