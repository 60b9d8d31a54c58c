#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <tuple>

#include <sluice/exchange/key_codec.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/operator/position_fields.hpp>
#include <sluice/pipe/sort_by.hpp>
#include <sluice/schema/ownership.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/padded_vector.hpp>

namespace sluice::detail {

/// `Order`, with ties in input order.
template <class... Keys>
ordering<Keys..., key<" morsel", false>, key<" row", false>> order_ties(ordering<Keys...>);

/// Passes on each worker's first `count` rows in `Order`, and perhaps others, with their positions.
/// A sort must follow it.
template <class Order>
struct top_n_stage : stage<top_n_stage<Order>> {
  template <class In>
  static constexpr concat<In, position_fields> output(In /*in*/) {
    return {};
  }

  [[nodiscard]] auto get_state() const { return std::tie(count); }
  [[nodiscard]] std::string name() const {
    return format_message("top {} by {}", count, join_names(Order::names::names));
  }

  std::uint64_t count;
};

/// It buffers candidates, and selects the best whenever they double. The last of those then rules
/// out later rows before they are copied. `Next` is a sink, and so has no row errors.
template <class Order, row_consumer Next>
struct top_n_operator {
  using candidate = typename Next::input;
  using input = without<candidate, position_fields>;

  class local_state {
   public:
    static constexpr input_mode mode = input_mode::rows;

    local_state(top_n_operator const& global, worker_context& context)
        : counter_(*global.node),
          next_(global.next, context),
          count_(std::clamp<std::uint64_t>(global.count, 1, INT64_MAX / 2)),
          max_bytes_(context.run.memory().get_guaranteed_bytes() / 4) {}

    void begin_morsel(morsel_id morsel) {
      morsel_ = morsel;
      next_.begin_morsel(morsel);
    }

    [[gnu::always_inline]] void operator()(row_of<input> const& values) {
      std::uint64_t const row_number = counter_.add();
      // A worker's rows come in input order, so one that ties is behind.
      if (has_threshold_ &&
          std::is_gteq(codec::compare(project(typename codec::schema{}, values), threshold_)))
        return;
      add(values, row_number);
    }

    void end_morsel() { next_.end_morsel(); }

    void finish() {
      if (!candidates_.empty()) {
        select_best();
        next_.begin_morsel(morsel_);
        flush();
        next_.end_morsel();
      }
      next_.finish();
    }

   private:
    using codec = key_codec<input, Order>;

    [[nodiscard]] std::size_t get_bytes() const {
      return candidates_.size() * sizeof(row_of<candidate>) + text_.size();
    }

    [[gnu::noinline]] void add(row_of<input> values, std::uint64_t row_number) {
      constexpr std::uint64_t min_surplus = 64;
      candidates_.push_back(project(
          candidate{}, materialize(values, text_),
          row_of<position_fields>{std::in_place, morsel_.get_sequence_number(), row_number}));
      if (candidates_.size() < 2 * count_ + min_surplus && get_bytes() <= max_bytes_) return;
      select_best();
      // The sort can spill a result that is too large to select here.
      if (get_bytes() > max_bytes_ / 2) flush();
    }

    void select_best() {
      if (candidates_.size() <= count_) return;
      std::nth_element(
          candidates_.begin(), candidates_.begin() + count_ - 1, candidates_.end(),
          [](auto const& a, auto const& b) {
            return std::is_lt(key_codec<candidate, decltype(order_ties(Order{}))>::compare(a, b));
          });
      candidates_.resize(count_);
      if constexpr (any_text<input>) {
        spare_text_.clear();
        for (auto& each : candidates_) each = materialize(each, spare_text_);
        std::swap(text_, spare_text_);
      }
      threshold_ = project(typename codec::schema{}, candidates_[count_ - 1]);
      has_threshold_ = true;
    }

    void flush() {
      for (auto const& each : candidates_) next_(each);
      candidates_.clear();
      text_.clear();
      has_threshold_ = false;
    }

    row_counter counter_;
    typename Next::local_state next_;
    std::uint64_t count_;
    std::size_t max_bytes_;
    morsel_id morsel_;
    padded_vector<row_of<candidate>> candidates_;
    arena text_;
    arena spare_text_;
    row_of<typename codec::schema> threshold_;
    bool has_threshold_ = false;
  };

  operator_node* node;
  std::uint64_t count;
  Next next;
};

}  // namespace sluice::detail
