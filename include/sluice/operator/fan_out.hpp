#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/flat_tuple.hpp>

// The consumers that connect pipes: none, several, or one with other field types.
namespace sluice::detail {

/// Discards its rows. It stands for a pipe that has a source of its own.
struct null_consumer {
  using input = columns<>;

  struct local_state {
    static constexpr input_mode mode = input_mode::rows;

    local_state(null_consumer /*global*/, worker_context& /*context*/) {}
    void begin_morsel(morsel_id /*morsel*/) {}
    void operator()(row<> /*values*/) {}
    void end_morsel() {}
    void finish() {}
  };
};

/// Pushes each row of `In` into all `Consumers`, in order.
template <class In, class Indices, row_consumer... Consumers>
struct fan_out;

template <class In, std::size_t... I, row_consumer... Consumers>
struct fan_out<In, std::index_sequence<I...>, Consumers...> {
  using input = only<In, typename Consumers::input...>;

  class local_state {
   public:
    static constexpr input_mode mode = input_mode::rows;

    local_state(fan_out const& global, worker_context& context)
        : states_{{typename Consumers::local_state(get_at<I>(global.consumers), context)}...} {}

    void begin_morsel(morsel_id morsel) { (get_at<I>(states_).begin_morsel(morsel), ...); }
    [[gnu::always_inline]] void operator()(row_of<input> const& values) {
      (get_at<I>(states_)(project(typename Consumers::input{}, values)), ...);
    }
    void end_morsel() { (get_at<I>(states_).end_morsel(), ...); }
    void finish() { (get_at<I>(states_).finish(), ...); }

   private:
    flat_tuple<typename Consumers::local_state...> states_;
  };

  flat_tuple<Consumers...> consumers;
};

/// `In` is `before_source` where every consumer is a `null_consumer`.
template <class In, row_consumer... Consumers>
auto make_fan_out([[maybe_unused]] Consumers const&... consumers) {
  if constexpr (is_schema<In>) {
    return fan_out<In, std::index_sequence_for<Consumers...>, Consumers...>{{{consumers}...}};
  } else {
    return null_consumer{};
  }
}

/// `next` as a consumer of rows of `In`, whose fields may have another order or be less nullable.
template <class In, row_consumer Next>
auto adapt_input(Next const& next) {
  if constexpr (std::is_same_v<only<In, typename Next::input>, typename Next::input>) {
    return next;
  } else {
    return make_fan_out<In>(next);
  }
}

}  // namespace sluice::detail
