#pragma once

#include <type_traits>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operation/binding.hpp>
#include <sluice/operation/prepared.hpp>
#include <sluice/operator/streaming.hpp>
#include <sluice/pipe/each.hpp>
#include <sluice/schema/ownership.hpp>
#include <sluice/schema/results.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/row_error.hpp>

namespace sluice::detail {

template <class Spec, placed Placement, class In, class Live>
class kernel<each_stage<Spec, Placement>, In, Live> {
  using stage = each_stage<Spec, Placement>;
  using bound = binding<Spec, In>;
  using results = typename bound::results;

 public:
  using reads = argument_names<Spec>;

  kernel(stage const& declared, worker_context& context)
      : operation_(bound::make(hana::at_c<0>(declared.operations)), context),
        error_slot_(context.error_slot) {}

  void begin_morsel(morsel_id /*morsel*/) {}

  [[gnu::always_inline]] void operator()(auto const& values, auto const& push) {
    [[maybe_unused]] bool is_called = true;
    guard_emitting(error_slot_, [&](auto push_guarded) __attribute__((always_inline)) {
      auto const emit = [&](auto const&... emitted_values) __attribute__((always_inline)) {
        if constexpr (any_text<results> &&
                      !(std::is_same_v<decltype(emitted_values), argument_substring const&> && ...))
          text_.clear();
        auto const result =
            make_emitted_row<typename bound::declared>(results{}, text_, values, emitted_values...);
        push_guarded([&]() __attribute__((always_inline)) { push(result); });
      };
      is_called = stage::template call<In>::apply(
          values, [&](auto const&... arguments) { operation_->operate(arguments..., emit); });
    });
    if constexpr (stage::template call<In>::may_skip()) {
      if (!is_called) push(row_of<typename stage::template produced<In>>{});
    }
  }

  void finish() { operation_.finish(); }

 private:
  prepared<typename bound::type> operation_;
  row_error& error_slot_;
  arena text_;
};

}  // namespace sluice::detail
