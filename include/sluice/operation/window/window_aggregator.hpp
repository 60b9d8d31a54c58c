#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include <sluice/operation/aggregate/running_aggregator.hpp>
#include <sluice/support/error.hpp>

// What the buffers share that run an aggregator on windows of their group.
namespace sluice::detail {

template <literal... Names>
columns<column<Names, void>...> make_untyped_columns(fields<Names...>);

/// The names of these lists, each once.
template <class... Lists>
using name_union =
    typename schema_union<decltype(make_untyped_columns(Lists{}))...>::type::field_names;

/// The fields that `Spec` reads, after the `Leading` ones.
template <class Spec, class Leading = fields<>>
using window_arguments =
    name_union<Leading, argument_names<Spec>, typename rebinding<Spec>::test_names>;

template <class... Ts, literal... Names>
columns<column<Names, Ts>...> name_types(fields<Names...>);

template <class Spec, class In>
concept window_aggregator_for = is_schema<decltype(check_aggregator<Spec, In, false, Spec>())>;

/// One worker's copy of the aggregator `Spec`, for rows of a group that show the fields `In`.
template <class Spec, class In>
class window_aggregator {
  using bound = aggregation<Spec, In, false>;

 public:
  using results = aggregated<bound>;
  /// It is not called `context`, which would mark an aggregator.
  using window_state = typename running_aggregator<bound>::context;
  static constexpr bool can_merge =
      mergeable_aggregator<typename bound::type> && std::semiregular<window_state>;

  explicit window_aggregator(operation_in<Spec> declared) : declared_(std::move(declared)) {}

  void prepare(worker_context& worker) {
    running_ = std::make_unique<running_aggregator<bound>>(
        typename running_aggregator<bound>::setup{declared_, worker});
  }
  void cleanup() { running_->finish(); }

 protected:
  window_state start() { return running_->start(); }
  void merge(window_state& target, window_state other) { running_->merge(target, other); }

  template <class Group>
  [[gnu::always_inline]] void aggregate(window_state& target, Group const& group,
                                        std::size_t index) {
    auto const shown = group.begin()[static_cast<std::ptrdiff_t>(index)];
    [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
      running_->aggregate(target, row_of<In>{std::in_place, shown.template get<I>()...},
                          input_position(0, index));
    }(std::make_index_sequence<In::size>{});
  }

  window_state aggregate_range(auto const& group, std::size_t begin, std::size_t end) {
    window_state result = start();
    for (std::size_t index = begin; index < end; ++index) aggregate(result, group, index);
    return result;
  }

  /// Emits the rows from `begin` up to `end`, each with the results of `window`.
  void emit_range(window_state window, auto const& group, std::size_t begin, std::size_t end,
                  auto const& emit) {
    text_.clear();
    running_->complete(window, text_);
    if (running_->completed().size() != 1)
      fail("the aggregator of a window must emit one row, but emits {}",
           running_->completed().size());
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      auto const& values = running_->completed()[0];
      for (std::size_t index = begin; index < end; ++index)
        emit(group.begin()[static_cast<std::ptrdiff_t>(index)], values.template get<I>()...);
    }(std::make_index_sequence<results::size>{});
  }

 private:
  operation_in<Spec> declared_;
  std::unique_ptr<running_aggregator<bound>> running_;
  arena text_;
};

}  // namespace sluice::detail
