#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include <sluice/exchange/entry_sort.hpp>
#include <sluice/exchange/key_codec.hpp>
#include <sluice/exchange/key_table.hpp>
#include <sluice/exchange/memory_run.hpp>
#include <sluice/exchange/records.hpp>
#include <sluice/exchange/run_output.hpp>
#include <sluice/exchange/sorted_run_writer.hpp>
#include <sluice/exchange/spilled_entry.hpp>
#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/pipe/join_keys.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/ownership.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/assert.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/padded_vector.hpp>
#include <sluice/value/key.hpp>
#include <sluice/value/serialization.hpp>

namespace sluice::detail {

struct has_exact_keys {
  template <class Column>
  static constexpr bool passes = has_exact_key<typename Column::type>;
};

/// The fields whose values can be restored from their keys.
template <class Schema>
using exact_key_fields = filtered<Schema, has_exact_keys>;

/// The same keys, by position, as a row of another schema, whose types may be wider.
template <class... To, literal... From, class Row>
[[gnu::always_inline]] inline row<To...> project_by_position(columns<To...> /*to*/,
                                                             fields<From...> /*from*/,
                                                             [[maybe_unused]] Row const& values) {
  return row<To...>{std::in_place, widen_key<typename To::type>(value_of<From>(values))...};
}

/// A sorted run whose values are the rows of each key.
template <class Key, class Record>
struct row_run final : memory_run {
  using entry = keyed<Key, record_segment<Record>>;

  [[nodiscard]] std::string_view get_key(std::size_t index) const override {
    return entries[index].key.bytes();
  }
  [[nodiscard]] std::size_t get_weight_before(std::size_t index) const override {
    return static_cast<std::size_t>(entries[index].value.get_records().data() - records.data());
  }
  std::span<entry> take_entries(std::size_t begin, std::size_t end,
                                padded_vector<entry>& /*buffer*/) {
    return {entries.data() + begin, end - begin};
  }

  static record_segment<Record> load_value(spilled_entry spilled) {
    return {spilled.start(), spilled.header().row_count, true};
  }

  padded_vector<entry> entries;
  padded_vector<Record> records;
  arena key_text;
  arena record_text;
};

/// The sink for whatever needs a group's rows. It keeps the `Stored` fields of rows of `In`, under
/// the key that `Codec` encodes from their `KeyNames`, and sorted by `Order`. Rows that tie stay in
/// input order if it `KeepsTies`. If it `HasRowLimit`, it may drop all but the first
/// `max_group_rows` of a key.
///
/// Each worker numbers the keys as they come. To make a run, it sorts only the distinct keys,
/// scatters the rows to them, and sorts inside each group. Without keys, the rows are their one
/// group.
template <class In, class Codec, class KeyNames, class Order, class Stored, bool KeepsTies = true,
          bool HasRowLimit = false>
struct row_run_sink {
  static_assert(require_serializable(Stored{}));

  using input = only<In, KeyNames, Stored>;
  using key = typename Codec::packed;
  using order = key_codec<In, Order>;
  using record =
      stored_row<Stored,
                 KeepsTies && without<Stored, exact_key_fields<typename order::schema>>::size != 0>;
  using segment = record_segment<record>;
  using merger = record_merger<record, order>;
  using run = row_run<key, record>;

  class local_state {
   public:
    static constexpr input_mode mode = input_mode::rows;

    local_state(row_run_sink const& global, worker_context& context)
        : node_(global.node),
          morsel_text_(context.morsel_text),
          output_(*global.store, context),
          max_group_rows_(global.max_group_rows) {}

    void begin_morsel(morsel_id morsel) { sequence_number_ = morsel.get_sequence_number(); }

    [[gnu::always_inline]] void operator()(row_of<input> const& values) {
      records_.push_back({materialize(project(Stored{}, values), text_), sequence_number_});
      bool is_batch_full = false;
      if constexpr (is_keyless) {
        is_batch_full = ++keyless_count_ % 256 == 0;
      } else {
        is_batch_full = batch_.add_row(
            project_by_position(typename Codec::schema{}, KeyNames{}, values), {}, morsel_text_);
      }
      if (is_batch_full) [[unlikely]] {
        end_morsel();
      }
    }

    [[gnu::noinline]] void end_morsel() {
      if constexpr (!is_keyless) table_.drain(batch_.complete(), *this);
      bool fits = try_reserve();
      if constexpr (HasRowLimit) {
        if (fits ? records_.size() >= next_truncation_ : has_halved_) {
          truncate_groups();
          fits = (fits || has_halved_) && try_reserve();
        }
      }
      if (!fits) finalize_run(false);
    }

    void finish() { finalize_run(true); }

    // For the table, whose values count each key's rows:
    struct no_payload {};
    static std::uint32_t start() { return 0; }
    [[gnu::always_inline]] void update(keyed<key, std::uint32_t>& entry, std::uint32_t group_id,
                                       no_payload /*none*/) {
      ++entry.value;
      group_ids_.push_back(group_id);
    }

   private:
    static constexpr bool is_keyless = Codec::schema::size == 0;
    static constexpr std::size_t min_truncated_rows = 1 << 15;

    /// Whether the rows so far can be made into a run.
    bool try_reserve() {
      // A record is here, in its run and in the sorter's scratch space, beside its key's number and
      // the bytes of its sort key.
      constexpr std::size_t copy_count = !is_keyless ? 3 : order::schema::size != 0 ? 2 : 1;
      constexpr std::size_t record_bytes =
          copy_count * sizeof(record) + (is_keyless ? 0 : 4) + (order::fits_word ? 0 : 64);
      return output_.try_reserve(records_.size() * record_bytes +
                                 (order::fits_word ? 1 : 2) * text_.size() + table_.bytes() +
                                 table_.size() * (sizeof(typename run::entry) + 4)) &&
             records_.size() < max_run_rows;
    }

    /// Keeps the first `max_group_rows_` of each key.
    [[gnu::noinline]] void truncate_groups() {
      if (records_.empty()) return;
      run sorted;
      sort_into(sorted);
      for (auto const& entry : sorted.entries) {
        for (record const& each : get_kept_records(entry.value)) {
          records_.push_back({materialize(each.values, text_), each.sequence_number});
          if (!is_keyless && batch_.add(entry.key, {}, {})) table_.drain(batch_, *this);
        }
      }
      table_.drain(batch_, *this);
      if (node_ != nullptr) node_->row_count += sorted.row_count - records_.size();
      has_halved_ = records_.size() <= sorted.row_count / 2;
      next_truncation_ = std::max(min_truncated_rows, records_.size() * (has_halved_ ? 8 : 64));
    }

    [[nodiscard]] std::span<record> get_kept_records(segment const& group) const {
      return group.get_records().first(std::min<std::size_t>(group.size, max_group_rows_));
    }

    /// Only a worker's last run may stay in memory.
    [[gnu::noinline]] void finalize_run(bool is_last) {
      if (records_.empty()) return;
      std::unique_ptr<memory_run> owner = make_as<memory_run, run>();
      auto& sorted = static_cast<run&>(*owner);
      sort_into(sorted);
      std::size_t const text_bytes = sorted.key_text.size() + sorted.record_text.size();
      output_.add_statistics({sorted.row_count, sorted.entry_count, text_bytes});
      if (node_ != nullptr) node_->row_count += sorted.row_count;
      if (is_last &&
          output_.try_retain(sorted.row_count * sizeof(record) +
                             sorted.entry_count * sizeof(typename run::entry) + text_bytes)) {
        output_.add_run(std::move(owner));
        return;
      }
      sorted_run_writer& writer = output_.get_writer();
      for (auto const& entry : sorted.entries)
        write_records(entry.key.bytes(), get_kept_records(entry.value), writer);
      has_halved_ =
          sorted.entry_count <= sorted.row_count / 2 / std::max<std::size_t>(max_group_rows_, 1);
      output_.finish_written_run();
    }

    void sort_into(run& sorted) {
      sorted.row_count = sorted.weight = records_.size();
      sorted.record_text = text_.release();
      if constexpr (is_keyless) {
        for (std::size_t i = 0; i < merger::lookahead; ++i) records_.push_back({});
        sorted.records = std::move(records_);
        sorted.entries.push_back(
            {key{}, {sorted.records.data(), static_cast<std::uint32_t>(sorted.row_count), false}});
      } else {
        group_into(sorted);
      }
      sorted.entry_count = sorted.entries.size();
      if constexpr (order::schema::size != 0) {
        record_sorter<record, order> sorter;
        for (auto const& entry : sorted.entries) sorter.sort(entry.value.get_records());
      }
    }

    void group_into(run& sorted) {
      auto groups = table_.release();
      SLUICE_ASSERT(group_ids_.size() == records_.size());
      sorted.key_text = std::move(groups.text);
      sorted.records.resize(records_.size() + merger::lookahead);
      std::fill(sorted.records.end() - merger::lookahead, sorted.records.end(), record{});

      padded_vector<std::uint32_t> group_offsets(groups.entries.size());
      sorted.entries.resize(groups.entries.size());
      std::uint32_t offset = 0;
      auto* next_entry = sorted.entries.data();
      visit_in_key_order(groups.entries, [&](auto const& entry) {
        group_offsets[static_cast<std::size_t>(&entry - groups.entries.data())] = offset;
        *next_entry++ = {entry.key, {sorted.records.data() + offset, entry.value, false}};
        offset += entry.value;
      });
      scatter_rows(group_offsets, sorted.records.data());
    }

    /// Scatters `records_` into `output` by group ID. Advances `group_offsets`.
    void scatter_rows(padded_vector<std::uint32_t> const& group_offsets, record* output) {
      constexpr std::size_t lookahead = 16;
      std::size_t const count = records_.size();
      for (std::size_t i = 0; i < count; ++i) {
        if (i + 2 * lookahead < count) {
          __builtin_prefetch(&group_offsets[group_ids_[i + 2 * lookahead]]);
          __builtin_prefetch(output + group_offsets[group_ids_[i + lookahead]], 1);
        }
        output[group_offsets[group_ids_[i]]++] = std::move(records_[i]);
      }
      records_ = {};
      group_ids_ = {};
    }

    operator_node* node_;
    std::string_view const& morsel_text_;
    run_output output_;
    key_table<key, std::uint32_t, no_payload> table_;
    row_key_batch<Codec, no_payload> batch_{table_.seed()};

    padded_vector<record> records_;
    padded_vector<std::uint32_t> group_ids_;
    arena text_;
    std::uint64_t sequence_number_ = 0;
    std::size_t keyless_count_ = 0;
    std::size_t max_group_rows_;
    std::size_t next_truncation_ = min_truncated_rows;
    bool has_halved_ = true;  ///< Whether the last truncation has dropped half of the rows.
  };

  run_store* store;
  operator_node* node = nullptr;  ///< It counts the rows, unless it is null.
  std::size_t max_group_rows = SIZE_MAX;
};

}  // namespace sluice::detail
