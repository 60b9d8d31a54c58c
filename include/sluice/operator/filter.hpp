#pragma once

#include <cstdint>
#include <string_view>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operation/parameters.hpp>
#include <sluice/operation/prepared.hpp>
#include <sluice/operator/streaming.hpp>
#include <sluice/pipe/filter.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/value/erased_row.hpp>

namespace sluice::detail {

[[gnu::cold]] void set_assertion_error(std::string_view label, erased_row arguments,
                                       row_error& error_slot);

/// `filter`, `assert_that` and `count_if`.
template <class Arguments, class F, purpose Purpose, class In, class Live>
class kernel<filter_stage<Arguments, F, Purpose>, In, Live> {
 public:
  using reads = Arguments;

  kernel(filter_stage<Arguments, F, Purpose> const& stage, worker_context& context)
      : predicate_(stage.function, context), error_slot_(context.error_slot), label_(stage.label) {
    if constexpr (Purpose == purpose::counter) count_ = &context.counter(stage.label);
  }

  void begin_morsel(morsel_id /*morsel*/) {}

  [[gnu::always_inline]] void operator()(auto const& values, auto const& push) {
    bool passes = false;
    try {
      if constexpr (is_expression_function<F>) {
        passes = (*predicate_)(values);
      } else {
        function_parameters<F, In, Arguments>::apply(
            values, [&](auto const&... arguments) { passes = (*predicate_)(arguments...); });
      }
    } catch (...) {
      error_slot_.set_from_exception();
      return;
    }
    if constexpr (Purpose == purpose::counter) *count_ += passes;
    if (passes || Purpose == purpose::counter) {
      push(row<>{});
    } else if constexpr (Purpose == purpose::assertion) {
      set_assertion_error(label_, erase_row(project(only<In, Arguments>{}, values)), error_slot_);
    }
  }

  void finish() { predicate_.finish(); }

 private:
  prepared<F> predicate_;
  row_error& error_slot_;
  std::string_view label_;
  std::int64_t* count_ = nullptr;
};

}  // namespace sluice::detail
