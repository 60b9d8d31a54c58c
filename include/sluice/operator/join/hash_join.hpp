#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/exchange/byte_runs.hpp>
#include <sluice/exchange/row_run_sink.hpp>
#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/row_error_handlers.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operator/join/join_table.hpp>
#include <sluice/operator/join/pair_test.hpp>
#include <sluice/operator/serialized_rows.hpp>
#include <sluice/pipe/hash_join.hpp>
#include <sluice/schema/ownership.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/padded_vector.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/serialization.hpp>

// The typed operators of a hash join. hash_join_state.hpp has its strategies.
namespace sluice::detail {

class hash_join_state;

/// The key of a row on either side. A long one points into the row or into `scratch`.
template <class Codec, class KeyNames>
[[gnu::always_inline]] inline auto pack_join_key(auto const& values, text_buffer& scratch,
                                                 std::uint64_t seed) {
  return Codec::pack(project_by_position(typename Codec::schema{}, KeyNames{}, values), scratch,
                     seed);
}

/// The encoding of a packed key, padded.
inline std::string_view copy_key_bytes(auto const& key, text_buffer& storage) {
  if (key.is_long()) return key.bytes();
  char* const copy = storage.prepare(sizeof key);
  store(copy, key);
  return {copy, key.bytes().size()};
}

/// A worker's input from the build side.
class build_input {
 public:
  build_input(hash_join_state& join, worker_context& context);
  build_input(build_input const&) = delete;
  build_input& operator=(build_input const&) = delete;
  ~build_input();

  static void begin_morsel(morsel_id /*morsel*/) {}
  void end_morsel();
  void finish();

 protected:
  /// Starts a row, whose values are then appended to the result.
  text_buffer& begin_row(std::uint64_t hash, std::string_view key);
  void end_row();

  std::uint64_t seed_;
  bloom_filter const* probe_keys_;  ///< Null unless they are known.
  text_buffer scratch_;

 private:
  struct state;
  std::unique_ptr<state> state_;
};

/// The sink of the build side, whose rows are of `In`.
template <class In, class Codec, class KeyNames, class Values>
struct join_build_sink {
  using input = only<In, KeyNames, Values>;

  class local_state : public build_input {
   public:
    static constexpr input_mode mode = input_mode::rows;

    local_state(join_build_sink const& global, worker_context& context)
        : build_input(*global.join, context), matches_nulls_(global.matches_nulls) {}

    [[gnu::always_inline]] void operator()(row_of<input> const& values) {
      if (has_null(project(pick<In, KeyNames>{}, values)) && !matches_nulls_) return;
      auto const key = pack_join_key<Codec, KeyNames>(values, scratch_, seed_);
      std::uint64_t const hash = key.hash(seed_);
      if (probe_keys_ == nullptr || probe_keys_->may_contain(hash))
        append(key, hash, project(Values{}, values));
    }

   private:
    [[gnu::noinline]] void append(typename Codec::packed key, std::uint64_t hash,
                                  row_of<Values> values) {
      static_assert(require_serializable(Values{}));
      write_row(values, begin_row(hash, copy_key_bytes(key, scratch_)));
      end_row();
    }

    bool matches_nulls_;
  };

  hash_join_state* join;
  bool matches_nulls;
};

/// The part of a worker's probe state that knows no types. Rows are batched while their slots
/// are prefetched.
class join_prober : public byte_consumer_state, public buffering_operator {
 public:
  /// Takes a record of a sort-merge join: see `match_kind`.
  void consume(std::string_view bytes, std::uint64_t row_count) final;

  /// Takes a flag, the probe side's values, and the build side's if the flag is set.
  virtual void consume_pair(std::string_view bytes) = 0;

  /// Takes the errors of the rows that it pushes, unless it is null.
  error_deferrer* deferrer = nullptr;

 protected:
  static constexpr std::size_t batch_size = 256;

  explicit join_prober(worker_context& context);
  ~join_prober() override;

  /// Uses the table's Bloom filter for as long as it drops most rows. `row_count` is the number so
  /// far.
  void adapt_filter(std::uint64_t row_count, std::size_t passed_count);

  // Around the pushing of a batch, which has nothing to do with the current record's error.
  void begin_batch();
  void end_batch();

  worker_context& context_;
  std::size_t first_downstream_;  ///< In `buffering_operators`.
  text_buffer scratch_;
  arena text_;
  std::size_t count_ = 0;
  interval_search search_;
  bool uses_filter_ = true;

 private:
  std::uint64_t counted_rows_ = 0;
  std::uint64_t next_filter_trial_ = 0;
  text_buffer pair_;
  text_buffer build_rows_;
  row_error record_error_;
  error_deferrer* outer_deferrer_ = nullptr;
};

/// A worker's input from the probe side: to the `held_probe_side` if that is being read, to a
/// `join_prober` if the join has a table, and otherwise to sorted runs.
class probe_input {
 public:
  probe_input(hash_join_state& join, worker_context& context);
  probe_input(probe_input const&) = delete;
  probe_input& operator=(probe_input const&) = delete;
  ~probe_input();

  void begin_morsel(morsel_id morsel);
  void end_morsel();
  void finish();

 protected:
  /// Without a table: starts a row, whose values are then appended to the result.
  text_buffer& begin_row();
  void end_row(std::string_view key);

  /// After a row has been appended to `held_rows_`.
  void hold_row();
  void add_held_key(std::uint64_t hash);

  std::unique_ptr<byte_consumer_state> prober_;
  std::uint64_t seed_;
  bool is_holding_;
  bool collects_keys_ = false;
  text_buffer held_rows_;
  text_buffer scratch_;

 private:
  struct state;
  std::unique_ptr<state> state_;
};

/// The streaming operator that probes a `Table` with rows of `In`. They gain the fields `Added`.
template <class In, class KeyNames, class Table, class Added, join_kind Kind, class Condition,
          row_consumer Next>
struct hash_join_probe {
  using codec = typename Table::codec;
  using live = typename Next::input;
  using probe_values = only<In, live, typename Condition::arguments>;
  using input = only<In, probe_values, KeyNames>;

  /// It takes rows from the probe side or, after a sort-merge join, serialized matches.
  class prober final : public join_prober {
   public:
    prober(Table const& table, Condition const& condition, operator_node& node, Next const& next,
           worker_context& context)
        : join_prober(context),
          table_(table),
          test_(condition),
          counter_(node),
          next_(next, context) {}

    void begin_morsel(morsel_id morsel) override { next_.begin_morsel(morsel); }

    [[gnu::always_inline]] void probe(row_of<input> const& values) {
      counter_.add();
      auto const key = pack_join_key<codec, KeyNames>(values, scratch_, table_.seed());
      if (can_filter && uses_filter_ && !table_.get_filter().may_contain(key.hash(table_.seed())))
        return;
      pending_row& pending = batch_[count_++];
      pending.key = key.materialize_in(text_, context_.morsel_text);
      pending.values = materialize(project(probe_values{}, values), text_, context_.morsel_text);

      if (count_ == batch_size) flush_rows();
    }

    void consume_pair(std::string_view bytes) override {
      matches_.resize(batch_size);
      char const* cursor = text_.copy(bytes).data();
      typename Table::slot& match = matches_[count_];
      match.count = read_value<bool>(cursor) ? 1 : 0;
      batch_[count_].values = read_row(probe_values{}, cursor);
      batch_[count_].slot = &match;
      if (match.count != 0) match.first = read_row(typename Table::values{}, cursor);
      if (++count_ == batch_size) flush_rows();
    }

    [[gnu::noinline]] void flush_rows() override {
      std::span<pending_row> const rows(batch_.data(), std::exchange(count_, 0));
      if (matches_.empty()) table_.find_slots(rows);
      if constexpr (can_filter) adapt_filter(counter_.get_count(), rows.size());
      begin_batch();
      row_emitter<typename Next::local_state> const emit{next_, context_, "after a join",
                                                         first_downstream_};
      for (pending_row const& each : rows) {
        if constexpr (std::is_same_v<Condition, no_condition>) {
          std::size_t const match_count = each.slot->count;
          for (std::size_t i = 0; i < count_joined_rows(Kind, match_count); ++i) {
            emit(project(live{}, each.values,
                         Kind == join_kind::left && match_count == 0
                             ? row_of<Added>{}
                             : project(Added{}, table_.get_row(*each.slot, i))));
          }
        } else {
          join_matches(each, emit);
        }
      }
      end_batch();
    }

    void end_morsel() override {
      flush_rows();
      next_.end_morsel();
    }
    void finish() override { next_.finish(); }

   private:
    static constexpr bool can_filter = count_joined_rows(Kind, 0) == 0 && KeyNames::size != 0;

    struct pending_row {
      typename codec::packed key;
      std::uint64_t hash;
      typename Table::slot const* slot;
      [[no_unique_address]] row_of<probe_values> values;
    };

    /// A failure of the condition is a row error, and ends the probe row's matches.
    [[gnu::always_inline]] void join_matches(pending_row const& probe_row, auto const& emit) {
      bool has_match = false;
      pair_result result = pair_result::mismatch;
      search_.for_each_candidate(
          table_.get_intervals(*probe_row.slot), probe_row.slot->count, joins_each_match(Kind),
          [&] { return test_.get_query(probe_row.values); },
          [&](std::size_t index) {
            context_.poll_cancellation();
            auto const& build_row = table_.get_row(*probe_row.slot, index);
            result = test_(probe_row.values, build_row, context_.error_slot);
            if (result != pair_result::match) return result == pair_result::mismatch;
            has_match = true;
            if constexpr (joins_each_match(Kind))
              emit(project(live{}, probe_row.values, project(Added{}, build_row)));
            return joins_each_match(Kind);
          });
      if (result == pair_result::failure) {
        emit.handle_error(probe_row.values);
      } else if constexpr (Kind != join_kind::inner) {
        if (has_match == (Kind == join_kind::semi))
          emit(project(live{}, probe_row.values, row_of<Added>{}));
      }
    }

    Table const& table_;
    pair_test<Condition, probe_values, typename Table::values> test_;
    row_counter counter_;
    typename Next::local_state next_;
    padded_vector<pending_row> batch_{batch_size};
    padded_vector<typename Table::slot> matches_;
  };

  struct prober_factory final : byte_consumer {
    prober_factory(Table const& join_table, Condition const& residual, operator_node& join_node,
                   Next const& consumer)
        : table(join_table), condition(residual), node(join_node), next(consumer) {}

    [[nodiscard]] std::unique_ptr<byte_consumer_state> make_state(
        worker_context& context) const override {
      return make_as<byte_consumer_state, prober>(table, condition, node, next, context);
    }

    Table const& table;
    Condition const& condition;
    operator_node& node;
    Next next;
  };

  class local_state : public probe_input {
   public:
    static constexpr input_mode mode = input_mode::rows;

    local_state(hash_join_probe global, worker_context& context)
        : probe_input(*global.join, context) {}

    [[gnu::always_inline]] void operator()(row_of<input> const& values) {
      if (byte_consumer_state* const active = prober_.get()) [[likely]] {
        static_cast<prober*>(active)->probe(values);
      } else {
        serialize(values);
      }
    }

   private:
    [[gnu::noinline]] void serialize(row_of<input> values) {
      static_assert(require_serializable(input{}));
      auto const pack_key = [&] { return pack_join_key<codec, KeyNames>(values, scratch_, seed_); };
      if (is_holding_) {
        if (collects_keys_) add_held_key(pack_key().hash(seed_));
        write_row(values, held_rows_);
        hold_row();
      } else {
        write_row(project(probe_values{}, values), begin_row());
        end_row(copy_key_bytes(pack_key(), scratch_));
      }
    }
  };

  hash_join_state* join;
};

}  // namespace sluice::detail
