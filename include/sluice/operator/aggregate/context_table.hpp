#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <sluice/exchange/entry_sort.hpp>
#include <sluice/exchange/group_scan.hpp>
#include <sluice/exchange/key_table.hpp>
#include <sluice/exchange/memory_run.hpp>
#include <sluice/exchange/run_output.hpp>
#include <sluice/exchange/sorted_run_writer.hpp>
#include <sluice/exchange/table_partitions.hpp>
#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operator/aggregate/context_run.hpp>
#include <sluice/schema/ownership.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/padded_vector.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/threads.hpp>
#include <sluice/value/erased_row.hpp>

namespace sluice::detail {

/// One worker's table for aggregators that can merge. It folds rows into a context for each key, so
/// only distinct keys are ever sorted. If the keys are many and recur, the workers go on in
/// `table_partitions` that they share.
template <class Codec, class Arguments, class Aggregators>
class context_table {
  using key = typename Codec::packed;
  using contexts = typename Aggregators::contexts;
  using entry = keyed<key, contexts>;

  struct no_position {
    no_position() = default;
    no_position(input_position /*unused*/) {}
    operator input_position() const { return {}; }
  };

  struct payload {
    [[no_unique_address]] row_of<Arguments> values;
    [[no_unique_address]] std::conditional_t<Aggregators::take_positions, input_position,
                                             no_position> position;

    /// Copies text that is not in `stable` into `text`.
    [[gnu::always_inline]] void copy_to(payload& target, arena& text,
                                        std::string_view const& stable) const {
      if constexpr (Aggregators::keep_text) {
        assign_row(target.values, values);
      } else {
        assign_row(target.values, materialize(values, text, stable));
      }
      if constexpr (Aggregators::take_positions) target.position = position;
    }
  };

 public:
  using run = context_run<key, contexts>;

  /// Whether a context is all in its own bytes, and so can be spilled.
  static constexpr bool is_flat = std::is_trivially_copyable_v<contexts> && Aggregators::are_bytes;

  context_table(typename Aggregators::settings const& settings, run_output& output,
                worker_context& context)
      : aggregators_(settings, context),
        context_(context),
        output_(output),
        shared_(join_partitions(output, context.run.options().threads)),
        table_(shared_.seed) {}

  /// Returns true when the batch is full, and must be drained.
  [[gnu::always_inline]] bool add(auto const& values, input_position position) {
    return batch_.add_row(values, make_payload(values, position), context_.morsel_text);
  }

  /// Adds rows from `first` on, until `end` or a full batch, and returns the index of the next.
  /// `get_position(i)` is the position of `rows[i]`.
  [[gnu::always_inline]] std::size_t add_all(auto const& rows, std::size_t first, std::size_t end,
                                             auto get_position) {
    return batch_.add_rows(
        rows, first, end,
        [&](std::size_t i)
            __attribute__((always_inline)) { return make_payload(rows[i], get_position(i)); },
        context_.morsel_text);
  }

  /// Updates the contexts for `rows` at once, and remembers the entry of each code. The table must
  /// have no pending rows, and not be partitioned.
  [[gnu::always_inline]] void add_coded(key_codes keys, auto const& rows, auto get_key,
                                        auto get_position) {
    constexpr std::uint32_t unknown = UINT32_MAX;
    if (std::exchange(code_version_, keys.version) != keys.version) {
      entry_numbers_.resize(keys.code_count);
      std::fill(entry_numbers_.begin(), entry_numbers_.end(), unknown);
    }
    row_count_ += keys.row_count;
    std::uint32_t* const numbers = entry_numbers_.data();
    entry* entries = table_.get_entries();
    for (std::size_t i = 0; i < keys.row_count; ++i) {
      std::uint32_t& number = numbers[keys.codes[i]];
      if (number == unknown) [[unlikely]] {
        number = table_.insert(Codec::pack(get_key(i), scratch_, table_.seed()), *this);
        entries = table_.get_entries();
      }
      update(entries[number], number, make_payload(rows[i], get_position(i)));
    }
  }

  [[nodiscard]] bool has_pending_rows() const { return batch_.size != 0; }
  [[nodiscard]] bool is_partitioned() const { return !routed_.empty(); }
  [[nodiscard]] bool is_batch_full() const { return batch_.is_full(); }

  /// It must be called with `ends_morsel` before the morsel's text is released. Returns false if
  /// the contexts have outgrown the budget, and cannot be spilled.
  [[gnu::noinline]] bool drain(bool ends_morsel) {
    batch_.complete();
    if (!routed_.empty()) {
      if constexpr (can_partition) route_batch(ends_morsel);
    } else {
      row_count_ += batch_.size;
      table_.template drain<Codec::schema::size == 0>(batch_, *this);
      if (can_partition && should_partition()) routed_ = decltype(routed_)(shared_.size());
    }
    std::size_t const shared_bytes =
        routed_.empty() ? 0 : shared_.get_bytes() / shared_.worker_count;
    if (output_.try_reserve(table_.bytes() + get_context_bytes() + shared_bytes) &&
        table_.size() + shared_bytes / sizeof(entry) < max_run_rows)
      return true;
    if (routed_.empty()) {
      spill(table_);
    } else {
      shared_.is_open = false;
    }
    return is_flat;
  }

  /// Adds the runs, which `row_count` rows went into. The last worker adds those of the partitions.
  [[gnu::cold]] void finish(std::size_t row_count) {
    if (retain_or_spill(table_))
      output_.add_run(finalize(table_, row_count, argument_text_.release()));
    if constexpr (can_partition) {
      if (--shared_.worker_count == 0 && shared_.get_bytes() != 0) finish_partitions();
    }
    aggregators_.finish();
  }

  // For the table:
  contexts start() { return aggregators_.start(); }
  [[gnu::always_inline]] void update(entry& target, std::uint32_t /*group_id*/,
                                     payload const& row) {
    try {
      aggregators_.aggregate(target.value, row.values, row.position);
    } catch (...) {
      rethrow_in_group(target.key);
    }
  }

 private:
  using table = key_table<key, contexts, payload>;
  using partitions = table_partitions<table>;
  static constexpr bool can_partition = is_flat && Codec::schema::size != 0;

  static partitions& join_partitions(run_output& output, unsigned thread_count) {
    auto& shared = *static_cast<partitions*>(output.get_shared_state(
        [=]() -> std::shared_ptr<void> { return std::make_shared<partitions>(thread_count); }));
    ++shared.worker_count;
    return shared;
  }

  /// Keys that never recur are not in other workers' tables either. Those that recur often are
  /// mostly in the cache, or come in sequences that one worker has. With two workers, routing costs
  /// as much as it saves.
  [[nodiscard]] bool should_partition() const {
    std::size_t const min_bytes = 16 * context_.run.options().piece_bytes;
    return table_.get_entry_bytes() >= min_bytes &&
           row_count_ > table_.size() + table_.size() / 64 &&
           row_count_ < table_.size() + table_.size() / 4 && shared_.worker_count > 2 &&
           shared_.is_open && context_.run.memory().get_guaranteed_bytes() >= 8 * min_bytes;
  }

  /// Moves each row of the batch to that of its partition.
  [[gnu::noinline]] void route_batch(bool ends_morsel) {
    auto const drain_routed = [this](std::size_t index) {
      shared_.with_table(index, [&](table& target) { target.drain(routed_[index], *this); });
    };
    std::uint64_t const seed = table_.seed();
    std::size_t const mask = routed_.size() - 1;
    for (std::size_t i = 0, count = std::exchange(batch_.size, 0); i < count; ++i) {
      std::size_t const index = batch_.keys[i].hash(seed) & mask;
      if (routed_[index].add(batch_.keys[i], batch_.payloads[i], context_.morsel_text))
        drain_routed(index);
    }
    batch_.clear();
    bool const is_open = shared_.is_open;
    for (std::size_t index = 0; (ends_morsel || !is_open) && index < routed_.size(); ++index) {
      drain_routed(index);
      if (!is_open) shared_.with_table(index, [this](table& full) { spill(full); });
    }
    if (!is_open) routed_.clear();
  }

  [[gnu::cold]] void finish_partitions() {
    std::mutex mutex;
    parallel_for(shared_.size(), context_.run.options().threads, [&](std::size_t index) {
      shared_.with_table(index, [&](table& each) {
        std::unique_lock lock(mutex);
        if (!retain_or_spill(each)) return;
        lock.unlock();
        auto sorted = finalize(each, each.size(), {});
        lock.lock();
        output_.add_run(std::move(sorted));
      });
    });
  }

  /// Returns whether `source` is to stay in memory.
  bool retain_or_spill(table& source) {
    std::size_t const bytes =
        source.get_entry_bytes() + source.size() * sizeof(std::uint32_t) + get_context_bytes();
    if constexpr (is_flat) {
      if (output_.try_retain(bytes)) return true;
      spill(source);
      return false;
    } else {
      output_.retain(bytes);
      return true;
    }
  }

  /// Moves the entries of `source` into a sorted run.
  [[gnu::noinline]] static std::unique_ptr<memory_run> finalize(table& source,
                                                                std::size_t row_count,
                                                                arena argument_text) {
    std::unique_ptr<memory_run> owner = make_as<memory_run, run>();
    auto& sorted = static_cast<run&>(*owner);
    auto contents = source.release();
    sorted.order = list_in_key_order(contents.entries);
    sorted.entry_count = sorted.weight = contents.entries.size();
    sorted.row_count = row_count;
    sorted.entries = std::move(contents.entries);
    sorted.key_text = contents.text.release();
    sorted.argument_text = std::move(argument_text);
    return owner;
  }

  [[gnu::noinline]] void spill([[maybe_unused]] table& source) {
    if constexpr (is_flat) {
      if (source.size() == 0) return;
      code_version_ = 0;
      sorted_run_writer& writer = output_.get_writer();
      scratch_.clear();
      visit_in_key_order(source.release().entries, [&](entry const& each) {
        write_context_entry(each.key.bytes(),
                            {reinterpret_cast<char const*>(&each.value), sizeof each.value},
                            scratch_, writer);
      });
      output_.finish_written_run();
    }
  }

  [[noreturn, gnu::noinline, gnu::cold]] static void rethrow_in_group(key const& group_key) {
    arena text;
    rethrow_at(describe_group(erase_row(Codec::decode(group_key, text))));
  }

  /// What a context allocates can only be estimated.
  [[nodiscard]] std::size_t get_context_bytes() const {
    return argument_text_.size() + (is_flat ? 0 : 64 * table_.size());
  }

  [[gnu::always_inline]] payload make_payload(auto const& values, input_position position) {
    if constexpr (Aggregators::keep_text) {
      return {materialize(project(Arguments{}, values), argument_text_), position};
    } else {
      return {project(Arguments{}, values), position};
    }
  }

  Aggregators aggregators_;
  worker_context& context_;
  run_output& output_;
  partitions& shared_;
  table table_;
  std::size_t row_count_ = 0;  ///< That have gone into `table_`.
  row_key_batch<Codec, payload> batch_{shared_.seed};
  std::vector<typename table::batch> routed_;   ///< One for each partition, while it uses them.
  padded_vector<std::uint32_t> entry_numbers_;  ///< In `table_`, for each key code.
  std::uint64_t code_version_ = 0;
  text_buffer scratch_;
  arena argument_text_;
};

}  // namespace sluice::detail
