#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/value/erased_row.hpp>

// The operator protocol. In a pipeline, a *source* pushes rows into a *consumer*: a sink, or a
// streaming operator that holds the next consumer. Each has global state, which all workers share,
// and local state, which each worker constructs from it.
//
// Every member here is required, and a fast path is chosen by a constant and not by whether a
// function exists. So a misspelt hook is a compile error.
namespace sluice {
namespace detail {

/// How a consumer prefers to get rows. Every consumer also takes them one at a time.
enum class input_mode : std::uint8_t {
  rows,
  /// `consume_layers(newer, older)`: a row as the fields that were computed and those that were
  /// not, so that neither is copied.
  layers,
  /// `consume_batch(rows, first, end)`: each `rows[i]`, none of which can get a row error.
  batches,
  /// A filter: the scan converts its `tested` fields, calls `accepts(row)` and
  /// `add_row_count(count)`, converts the `kept` fields of the accepted rows, and pushes those into
  /// `get_next()`. A scan may evaluate the expression of `get_condition()` itself instead.
  selection,
};

/// A code for the key of each row of a batch. Rows with the same code and `version` have equal
/// keys.
struct key_codes {
  std::uint32_t const* codes;
  std::size_t row_count;
  std::size_t code_count;  ///< Every code is less.
  std::uint64_t version;   ///< It is not 0.
};

/// A grouping that can look up each code once, and not each row's key. Besides its `mode`, it has
/// `try_consume_codes(key_codes, arguments, get_key)`, where `arguments[i]` is a row of its
/// `argument_fields` and `get_key(i)` one of its `key_fields`. False means that it took no row.
template <class State>
concept consumes_key_codes = State::consumes_key_codes;

/// Stands for any row type where a concept checks a call.
template <class Schema>
struct probe_batch {
  static constexpr std::size_t capacity = 1;
  row_of<Schema> operator[](std::size_t index) const;
};

template <class State, class Input>
concept supports_input_mode =
    State::mode == input_mode::rows ||
    (State::mode == input_mode::layers &&
     requires(State& state, row_of<Input> const& values) {
       state.consume_layers(row<>{}, values);
     }) ||
    (State::mode == input_mode::batches &&
     requires(State& state, probe_batch<Input> const& rows) { state.consume_batch(rows, 0, 1); }) ||
    (State::mode == input_mode::selection && is_schema<typename State::kept> &&
     requires(State& state, row_of<typename State::tested> const& values) {
       { state.accepts(values) } -> std::same_as<bool>;
       state.add_row_count(1);
       state.get_condition();
       state.get_next();
     });

/// A sink or a streaming operator. The global state is a cheap handle: pipelines that share an
/// operator each hold a copy. `finish` is called after a worker's last morsel, unless the run has
/// been aborted.
template <class Operator>
concept row_consumer =
    std::is_trivially_copyable_v<Operator> && is_schema<typename Operator::input> &&
    supports_input_mode<typename Operator::local_state, typename Operator::input> &&
    requires(Operator const& global, worker_context& context, typename Operator::local_state& state,
             morsel_id morsel, row_of<typename Operator::input> const& values) {
      typename Operator::local_state(global, context);
      state.begin_morsel(morsel);
      state(values);
      state.end_morsel();
      state.finish();
    };

/// The local state of a streaming operator that works on each row alone. It is called with a row of
/// the fields that it `reads`, and a function to push rows of the fields that it computes. On an
/// error it sets the worker's `error_slot`, and pushes nothing.
template <class Kernel, class Stage>
concept row_kernel =
    is_field_list<typename Kernel::reads> &&
    requires(Stage const& stage, worker_context& context, Kernel& kernel, morsel_id morsel) {
      Kernel(stage, context);
      kernel.begin_morsel(morsel);
      kernel.finish();
    };

}  // namespace detail

/// A source of rows for the local state `Push`. Each worker's `reader` claims a morsel by setting
/// its `input`, `index` and `is_last`, and then calls `push(row)` for each of its rows. After each
/// push it calls `context.handle_row_error` if `context.error_slot.any()`.
template <class Source, class Push>
concept source_operator = requires(Source& global, worker_context& context,
                                   typename Source::reader& reader, morsel_id& morsel, Push& push) {
  { global.get_max_workers() } -> std::convertible_to<std::size_t>;
  typename Source::reader(global, context);
  { reader.claim(morsel) } -> std::same_as<bool>;
  reader.read(push);
  reader.finish();
};

namespace detail {

/// Pushes rows that have no record behind them, such as a grouping's, and handles their errors.
template <class Push>
struct row_emitter {
  Push& push;
  worker_context& context;
  char const* origin;
  std::size_t first_buffering = 0;  ///< See `handle_row_error`.

  template <class Row>
  [[gnu::always_inline]] void operator()(Row const& values) const {
    context.poll_cancellation();
    push(values);
    if (context.error_slot.any()) [[unlikely]] {
      handle_error(values);
    }
  }

  /// By value, so that the row need not have an address on the fast path.
  template <class Row>
  [[gnu::noinline, gnu::cold]] void handle_error(Row values) const {
    context.handle_row_error(origin, erase_row(values), first_buffering);
  }
};

}  // namespace detail
}  // namespace sluice
