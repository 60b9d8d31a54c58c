#pragma once

#include <cstddef>
#include <string>

#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/pipe/filter.hpp>

namespace sluice::detail {

/// A `Filter` that its scan runs before it converts the other fields. Its expression cannot fail.
template <class Filter>
struct scan_filter_stage : stage<scan_filter_stage<Filter>> {
  template <class In>
  static constexpr In output(In in) {
    return in;
  }

  [[nodiscard]] auto get_state() const { return filter.get_state(); }
  [[nodiscard]] std::string name() const { return format_message("{} in the scan", filter.name()); }

  Filter filter;
};

template <class Condition, class In, row_consumer Next>
struct scan_filter_operator {
  using input = only<In, typename Next::input, typename Condition::arguments>;

  class local_state {
   public:
    static constexpr input_mode mode = input_mode::selection;
    using tested = only<In, typename Condition::arguments>;
    using kept = typename Next::input;

    local_state(scan_filter_operator const& global, worker_context& context)
        : counter_(*global.node), condition_(*global.condition), next_(global.next, context) {}

    void begin_morsel(morsel_id morsel) { next_.begin_morsel(morsel); }

    [[gnu::always_inline]] bool accepts(row_of<tested> const& values) { return condition_(values); }
    void add_row_count(std::size_t row_count) { counter_.add(row_count); }
    Condition& get_condition() { return condition_; }
    auto& get_next() { return next_; }

    void operator()(row_of<input> const& values) {
      add_row_count(1);
      if (accepts(project(tested{}, values))) next_(project(kept{}, values));
    }

    void end_morsel() { next_.end_morsel(); }
    void finish() { next_.finish(); }

   private:
    row_counter counter_;
    Condition condition_;
    typename Next::local_state next_;
  };

  operator_node* node;
  Condition const* condition;
  Next next;
};

}  // namespace sluice::detail
