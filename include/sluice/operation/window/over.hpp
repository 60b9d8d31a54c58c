#pragma once

#include <concepts>
#include <tuple>
#include <utility>

#include <sluice/operation/window/window_aggregator.hpp>

namespace sluice {

/// `every<over<Sum<"n">>>` gives each row the aggregator's results for its whole group.
/// Constructor arguments are the aggregator's.
template <class Aggregator>
struct over {
  using arguments = detail::window_arguments<Aggregator>;
  using aggregator_type = detail::operation_in<Aggregator>;
  static constexpr bool takes_nulls = true;

  template <class... Args>
    requires std::constructible_from<aggregator_type, Args...>
  explicit over(Args&&... args) : aggregator(aggregator_type(std::forward<Args>(args)...)) {}

  [[nodiscard]] auto get_state() const { return std::tie(aggregator); }

  template <class In>
  struct buffer : detail::window_aggregator<Aggregator, In> {
    static constexpr bool one_row_for_each = true;

    explicit buffer(over const& settings) : buffer::window_aggregator(settings.aggregator) {}

    void operate(auto group, auto emit) {
      this->emit_range(this->aggregate_range(group, 0, group.size()), group, 0, group.size(), emit);
    }
  };

  template <class... Ts>
    requires detail::window_aggregator_for<Aggregator,
                                           decltype(detail::name_types<Ts...>(arguments{}))>
  using typed = buffer<decltype(detail::name_types<Ts...>(arguments{}))>;

  aggregator_type aggregator;
};

}  // namespace sluice
