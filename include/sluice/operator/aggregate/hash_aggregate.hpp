#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include <sluice/exchange/group_scan.hpp>
#include <sluice/exchange/key_codec.hpp>
#include <sluice/exchange/row_run_sink.hpp>
#include <sluice/exchange/run_output.hpp>
#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operator/aggregate/context_table.hpp>
#include <sluice/operator/position_fields.hpp>
#include <sluice/pipe/sort_by.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice::detail {

/// The pipeline breaker for aggregators that can merge. When a worker's contexts outgrow the
/// budget, it spills them if they are flat. Otherwise it keeps them, and from then on puts argument
/// rows into an *overflow* store, which the source side aggregates.
template <class In, class Keys, class Aggregators>
struct hash_aggregate {
  using codec = key_codec<In, Keys>;
  using arguments = typename Aggregators::template arguments<In>;
  using contexts = typename Aggregators::contexts;
  using table = context_table<codec, arguments, Aggregators>;
  using positions = std::conditional_t<Aggregators::take_positions, position_fields, columns<>>;
  using overflow = row_run_sink<concat<In, positions>, codec, typename Keys::names, ordering<>,
                                concat<arguments, positions>>;

  static constexpr bool has_overflow = !table::is_flat;

  /// Stands for `overflow` where there is none, so that it is not instantiated.
  struct no_overflow {
    struct local_state {
      explicit local_state(auto const&... /*ignored*/) {}
    };
    using merger = local_state;
    run_store* store;
  };
  using used_overflow = std::conditional_t<has_overflow, overflow, no_overflow>;

  struct sink {
    using input = only<In, typename codec::schema, arguments>;

    class local_state {
     public:
      static constexpr input_mode mode = input_mode::batches;
      using key_fields = typename codec::schema;
      using argument_fields = arguments;
      static constexpr bool consumes_key_codes = key_fields::size != 0;

      local_state(sink const& global, worker_context& context)
          : counter_(*global.node),
            output_(*global.store, context),
            table_(*global.settings, output_, context),
            overflow_(used_overflow{global.overflow_store}, context),
            is_full_(has_overflow && !output_.accepts_memory_runs()) {}

      void begin_morsel(morsel_id morsel) {
        sequence_number_ = morsel.get_sequence_number();
        if constexpr (has_overflow) overflow_.begin_morsel(morsel);
      }

      [[gnu::always_inline]] void operator()(row_of<input> const& values) {
        std::uint64_t const row_number = counter_.add();
        if constexpr (has_overflow) {
          if (is_full_) return add_to_overflow(values, row_number);
        }
        if (table_.add(values, input_position(sequence_number_, row_number))) [[unlikely]] {
          drain(false);
        }
      }

      [[gnu::noinline]] void consume_batch(auto const& rows, std::size_t first, std::size_t end) {
        std::uint64_t const first_number = counter_.add(end - first) - first;
        while (first < end && !is_full_) {
          first = table_.add_all(rows, first, end, [&](std::size_t i) {
            return input_position(sequence_number_, first_number + i);
          });
          if (table_.is_batch_full()) drain(false);
        }
        if constexpr (has_overflow) {
          for (; first < end; ++first)
            add_to_overflow(project(input{}, rows[first]), first_number + first);
        }
      }

      [[gnu::noinline]] bool try_consume_codes(key_codes keys, auto const rows, auto get_key) {
        if (table_.has_pending_rows()) drain(false);
        if (is_full_ || table_.is_partitioned()) return false;
        std::uint64_t const first_number = counter_.add(keys.row_count);
        table_.add_coded(keys, rows, get_key, [&](std::size_t i) {
          return input_position(sequence_number_, first_number + i);
        });
        drain(false);
        return true;
      }

      void end_morsel() {
        drain(true);
        if constexpr (has_overflow) overflow_.end_morsel();
      }

      void finish() {
        if constexpr (has_overflow) overflow_.finish();
        table_.finish(counter_.get_count());
      }

     private:
      void drain(bool ends_morsel) {
        if (!table_.drain(ends_morsel)) is_full_ = true;
      }
      [[gnu::noinline]] void add_to_overflow(row_of<input> const& values,
                                             std::uint64_t row_number) {
        overflow_(project(typename overflow::input{}, values,
                          row_of<position_fields>{std::in_place, sequence_number_, row_number}));
      }

      row_counter counter_;
      run_output output_;
      table table_;
      typename used_overflow::local_state overflow_;
      std::uint64_t sequence_number_ = 0;
      bool is_full_;  ///< No more contexts can stay in memory.
    };

    operator_node* node;
    typename Aggregators::settings const* settings;
    run_store* store;
    run_store* overflow_store;
  };

  template <class Live>
  class processor {
   public:
    using settings = typename Aggregators::settings;
    static constexpr char const* origin = "after a grouping";
    static constexpr bool has_user_keys = true;

    processor(settings const& declared, worker_context& context)
        : aggregators_(declared, context), merger_(context) {}

    template <class Push>
    void operator()(row_of<typename codec::schema> const& keys, Push& push,
                    std::span<contexts* const> partial_states, auto... overflow_segments) {
      contexts merged =
          partial_states.empty() ? aggregators_.start() : std::move(*partial_states[0]);
      for (std::size_t i = 1; i < partial_states.size(); ++i)
        aggregators_.merge(merged, *partial_states[i]);
      (aggregate_overflow(merged, overflow_segments), ...);
      aggregators_.template complete<Live>(merged, keys, push);
    }

    void finish() { aggregators_.finish(); }

   private:
    void aggregate_overflow(contexts& merged, auto segments) {
      for (auto const& record : merger_.merge(segments)) {
        input_position position;
        if constexpr (positions::size != 0) {
          position =
              input_position(value_of<" morsel">(record.values), value_of<" row">(record.values));
        }
        aggregators_.aggregate(merged, record.values, position);
      }
    }

    Aggregators aggregators_;
    typename used_overflow::merger merger_;
  };

  /// `Overflow` is the run type of the overflow store, if there is one.
  template <row_consumer Next, class... Overflow>
  using scan = fused_group_scan<codec, processor<typename Next::input>, Next, typename table::run,
                                Overflow...>;
};

}  // namespace sluice::detail
