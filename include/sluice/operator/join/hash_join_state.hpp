#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <sluice/exchange/byte_run_types.hpp>
#include <sluice/exchange/byte_runs.hpp>
#include <sluice/exchange/group_scan.hpp>
#include <sluice/exchange/memory_run.hpp>
#include <sluice/exchange/run_store.hpp>
#include <sluice/execution/memory_budget.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operator/fan_out.hpp>
#include <sluice/operator/join/build_partitions.hpp>
#include <sluice/operator/join/held_probe_side.hpp>
#include <sluice/operator/join/join_table.hpp>
#include <sluice/operator/join/merge_joiner.hpp>
#include <sluice/operator/row_spool.hpp>
#include <sluice/operator/serialized_rows.hpp>
#include <sluice/pipe/hash_join.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/support/bytes.hpp>

namespace sluice::detail {

/// The global state of a hash join, with its four pipelines.
///
/// The build side goes into `build_partitions` or, past the budget, into sorted runs. If it fits,
/// one pipeline builds a table, and the probe side streams past that. A probe side that is read
/// first, since it is the smaller or comes from the same rows, is held and then replayed by a
/// second. Without a table, the probe side goes into runs too. A third pipeline then joins the two
/// by merging, into a `row_spool`, and a fourth replays the matches in the probe side's order.
/// Where nothing can observe that order, the third pushes them itself.
///
/// Row errors come in the same order every way, so that neither a `limit` nor a trap can tell the
/// memory budget. On a linear path, the sort-merge join defers the probe side's errors into the
/// spool. Where other branches need them at once, the streaming join defers its own instead, and
/// before a `limit` the join never streams.
class hash_join_state {
  class table_inserter {
   public:
    using settings = hash_join_state;
    static constexpr char const* origin = "in the build side of a join";
    static constexpr bool has_user_keys = false;

    table_inserter(hash_join_state const& join, worker_context& context)
        : builder_(join.table_->make_builder()), merger_(context) {}

    void operator()(auto const& keys, auto const& /*emit*/, byte_segments segments) {
      builder_->insert(get_encoding(value_of<"key">(keys)), merger_.merge(segments));
    }
    void finish() { builder_->flush(); }

   private:
    static std::string_view get_encoding(std::string_view key) { return key; }
    std::string_view get_encoding(std::uint64_t key) {
      store(word_bytes_.data(), std::byteswap(key));
      return {word_bytes_.data(), sizeof key};
    }

    std::unique_ptr<any_join_table::builder> builder_;
    byte_merger merger_;
    std::array<char, sizeof(std::uint64_t) + padding> word_bytes_{};
  };

  template <class Exchange, class Processor, class... MoreRuns>
  using exchange_scan = fused_group_scan<typename Exchange::codec, Processor, null_consumer,
                                         typename Exchange::sink::run, MoreRuns...>;

  /// Chooses the strategy, and builds the table if there is to be one.
  template <class Exchange>
  struct table_scan final : exchange_scan<Exchange, table_inserter> {
    explicit table_scan(hash_join_state& state)
        : table_scan::fused_group_scan(state.node, {&state.build_store}, state, {},
                                       physical_pipeline::role::build_table),
          join(state) {}

    [[nodiscard]] bool is_required() const override { return true; }
    void execute(run_context& run) override {
      join.held.release_key_filter();
      join.set_strategy(run, join.try_reserve_table(run, join.build_rows.get_statistics()));
      if (!join.node.has_join_table || !join.build_store.is_empty())
        join.build_rows.move_to_store(run);
      if (join.node.has_join_table) join.build_table(run);
    }
    [[nodiscard]] std::string_view describe_condition() const override { return "it fits"; }
    void release_inputs() override {
      if (join.node.has_join_table) group_scan::release_inputs();
      join.build_rows.clear();
    }

    hash_join_state& join;
  };

  template <class Exchange>
  struct merge_scan final : exchange_scan<Exchange, merge_joiner, typename Exchange::sink::run> {
    explicit merge_scan(hash_join_state& state)
        : merge_scan::fused_group_scan(state.node, {&state.probe_store, &state.build_store},
                                       state.merge_settings_, {},
                                       physical_pipeline::role::sort_merge_join),
          settings(state.merge_settings_) {}

    [[nodiscard]] bool is_required() const override {
      return !this->source.has_join_table && this->source.has_active_consumer();
    }
    [[nodiscard]] std::string_view describe_condition() const override {
      return settings.skips_spool() ? "it has no table, with no order restored" : "it has no table";
    }

    merge_join_settings const& settings;
  };

  template <template <class> class Scan>
  std::unique_ptr<group_scan> make_scan() {
    return key_kind == byte_key_kind::word ? make_as<group_scan, Scan<word_exchange>>(*this)
                                           : make_as<group_scan, Scan<text_exchange>>(*this);
  }

  struct held_scan final : row_spool::scan {
    explicit held_scan(hash_join_state& state)
        : row_spool::scan(state.node, {&state.held.spool.get_store()}, state.held.spool,
                          {&state.held.spool.get_consumer()}),
          join(state) {}

    [[nodiscard]] bool is_required() const override {
      return join.holds_probe_side && source.has_active_consumer();
    }
    [[nodiscard]] std::string_view describe_condition() const override {
      return source.kind == operator_kind::streaming_join ? "its left side was read first" : "";
    }

    hash_join_state& join;
  };

  struct replay_scan final : row_spool::scan {
    explicit replay_scan(hash_join_state& state)
        : row_spool::scan(state.node, {&state.spool.get_store()}, state.spool,
                          {&state.spool.get_consumer()}),
          join(state) {}

    [[nodiscard]] bool is_required() const override {
      return (!source.has_join_table || join.defers_errors) && source.has_active_consumer();
    }

    [[nodiscard]] std::string_view describe_condition() const override { return "it has no table"; }
    /// No later pipeline probes the table.
    void release_inputs() override {
      group_scan::release_inputs();
      join.table_->clear();
      join.build_row_files_.clear();
      join.table_memory_.release();
    }

    hash_join_state& join;
  };

 public:
  /// `prober_factory` makes `join_prober`s. `make_replayer` gives the consumer of held probe rows.
  hash_join_state(operator_node& join_node, join_kind join, function_ref<run_store&()> add_store,
                  std::unique_ptr<any_join_table> table,
                  std::unique_ptr<byte_consumer> prober_factory,
                  std::unique_ptr<byte_consumer> (*make_replayer)(hash_join_state*))
      : node(join_node),
        kind(join),
        key_kind(table->get_key_kind()),
        build_store(add_store()),
        probe_store(add_store()),
        spool(join_node, add_store(), std::move(prober_factory)),
        held(join_node, add_store(), make_replayer(this)),
        table_(std::move(table)) {
    // The table is built while these runs are still in memory.
    build_store.retention_divisor = 3;
  }

  [[nodiscard]] std::uint64_t get_seed() const { return table_->seed(); }

  /// Holds the rows that `read_probe_side` pushes. The build side then keeps only their keys.
  void hold_probe_side(run_context& run, function_ref<void()> read_probe_side) {
    held.collects_keys = holds_probe_side = true;
    read_probe_side();
    held.build_key_filter(run.memory());
  }

  /// Whether the join can stream, with a table for a build side of `size`. If so, the table's
  /// memory is reserved.
  bool try_reserve_table(run_context& run, run_statistics const& size) {
    return (holds_probe_side || node.inputs[0]->is_on_linear_path() ||
            !node.streams_into_limit()) &&
           table_memory_.try_add(run.memory(), table_->estimate_bytes(size),
                                 build_rows.get_retained_bytes());
  }

  void set_strategy(run_context const& run, bool has_table) {
    bool const is_linear = node.inputs[0]->is_on_linear_path();
    node.has_join_table = has_table;
    defers_errors = node.kind == operator_kind::streaming_join &&
                    (has_table ? !is_linear && run.get_trap() != nullptr : is_linear);
  }

  /// Builds the table, whatever the budget. The build side is either all in runs or all in
  /// `build_rows`.
  void build_table(run_context& run) {
    run_statistics const size = build_rows.get_statistics();
    build_row_count = size.row_count;
    if (table_memory_.size() == 0) table_memory_.add(run.memory(), table_->estimate_bytes(size));
    if (build_store.is_empty()) {
      build_rows.fill_table(*table_, run);
      return;
    }
    table_->reserve(size.key_count, size.row_count);
    table_pipeline->group_scan::execute(run);
  }

  operator_node& node;
  join_kind kind;
  byte_key_kind key_kind;
  run_store& build_store;
  run_store& probe_store;
  row_spool spool;
  held_probe_side held;
  build_partitions build_rows{build_store, key_kind};
  std::size_t build_row_count = 0;  ///< In its table.
  bool holds_probe_side = node.kind != operator_kind::streaming_join;
  bool defers_errors = false;

 private:
  std::unique_ptr<any_join_table> table_;
  retained_memory table_memory_{node.usage};
  build_row_files build_row_files_;
  merge_join_settings merge_settings_{node, kind, *table_, spool, build_row_files_};

 public:
  std::unique_ptr<group_scan> table_pipeline = make_scan<table_scan>();
  held_scan held_pipeline{*this};
  std::unique_ptr<group_scan> merge_pipeline = make_scan<merge_scan>();
  replay_scan replay_pipeline{*this};
  /// The index of the first pipeline of its build side.
  std::size_t first_build_index = 0;
};

}  // namespace sluice::detail
