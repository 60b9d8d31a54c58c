#pragma once

#include <chrono>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include <sluice/execution/spill_vector.hpp>
#include <sluice/expression/durations.hpp>
#include <sluice/operation/window/ordered_window.hpp>
#include <sluice/operation/window/window_aggregator.hpp>

namespace sluice {

/// `every<Rolling<Average<"ms">, "time">>(5min)` gives each row the aggregator's results for the
/// rows whose time is in `(time - 5min, time]`. The group is sorted by `Time`, ascending. Rows with
/// a null time are a window of their own. Further constructor arguments are the aggregator's.
template <class Aggregator, literal Time>
struct Rolling {
  using arguments = detail::window_arguments<Aggregator, fields<Time>>;
  using aggregator_type = detail::operation_in<Aggregator>;
  static constexpr bool takes_nulls = true;
  static constexpr std::string_view constructor_advice = "Its width is a duration, such as 5min.";

  template <detail::fixed_duration Width, class... Args>
    requires std::constructible_from<aggregator_type, Args...>
  explicit Rolling(Width window_width, Args&&... args)
      : width(detail::make_duration<std::chrono::nanoseconds>(
            detail::count_in<std::chrono::nanoseconds>(window_width))),
        aggregator(aggregator_type(std::forward<Args>(args)...)) {
    if (width.count() <= 0)
      detail::fail("Rolling: width must be positive, but is {}", window_width.count());
  }

  [[nodiscard]] auto get_state() const { return std::tie(width, aggregator); }

  template <class In>
  class buffer : public detail::window_aggregator<Aggregator, In>, public detail::ordered_window {
    using base = detail::window_aggregator<Aggregator, In>;
    using window_state = typename base::window_state;
    using time = detail::plain_t<detail::type_of<In, Time>>;

   public:
    explicit buffer(Rolling const& settings)
        : base(settings.aggregator),
          width_(static_cast<std::uint64_t>(
              std::chrono::ceil<typename time::duration>(settings.width).count())) {}

    void prepare(worker_context& worker) {
      base::prepare(worker);
      if constexpr (base::can_merge) suffixes_ = spill_vector<window_state>(worker);
    }

    void operate(auto group, auto emit) {
      auto const get_time = [&](std::size_t index) -> std::optional<std::uint64_t> {
        auto const value = group.begin()[static_cast<std::ptrdiff_t>(index)].template get<0>();
        if (detail::is_null(value)) return std::nullopt;
        return value_traits<time>::to_key(detail::plain(value));
      };
      split_ = 0;
      std::optional<window_state> newest;
      for (std::size_t begin = 0, first = 0, end = 0; first < group.size(); first = end) {
        std::optional const now = get_time(first);
        while (end < group.size() && get_time(end) == now) ++end;
        if (now && first > 0 && get_time(first - 1) > now)
          detail::fail("Rolling needs its group sorted by {}, ascending", Time.view());
        if (!now || !get_time(begin)) begin = first;
        while (now && *now - get_time(begin).value_or(0) >= width_) ++begin;
        this->emit_range(aggregate_window(group, begin, first, end, newest), group, first, end,
                         emit);
      }
    }

   private:
    /// The state of the rows from `begin` up to `end`, of which those from `first` on are new.
    /// A window is a suffix of the rows before `split_`, and `newest` has those after it. So each
    /// row is aggregated twice, whatever the width.
    window_state aggregate_window(auto const& group, std::size_t begin,
                                  [[maybe_unused]] std::size_t first, std::size_t end,
                                  [[maybe_unused]] std::optional<window_state>& newest) {
      if constexpr (!base::can_merge) {
        return this->aggregate_range(group, begin, end);
      } else {
        if (begin >= split_) {
          split_ = end;
          newest.reset();
          suffixes_.resize(end - begin);
          window_state suffix = this->start();
          for (std::size_t i = 0; i < end - begin; ++i) {
            this->aggregate(suffix, group, end - 1 - i);
            suffixes_[i] = suffix;
          }
          return suffix;
        }
        if (!newest) newest = this->start();
        for (std::size_t index = first; index < end; ++index)
          this->aggregate(*newest, group, index);
        window_state window = suffixes_[split_ - 1 - begin];
        this->merge(window, *newest);
        return window;
      }
    }

    std::uint64_t width_;  ///< In the time's unit.
    std::size_t split_ = 0;
    spill_vector<std::conditional_t<base::can_merge, window_state, char>>
        suffixes_;  ///< The shortest first.
  };

  template <class T, class... Ts>
    requires detail::instant<detail::plain_t<T>> &&
             detail::window_aggregator_for<Aggregator,
                                           decltype(detail::name_types<T, Ts...>(arguments{}))>
  struct typed_for_time
      : std::type_identity<buffer<decltype(detail::name_types<T, Ts...>(arguments{}))>> {};

  template <class... Ts>
  using typed = typename typed_for_time<Ts...>::type;

  std::chrono::nanoseconds width;
  aggregator_type aggregator;
};

}  // namespace sluice
