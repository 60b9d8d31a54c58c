#pragma once

#include <utility>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operation/parameters.hpp>
#include <sluice/operation/prepared.hpp>
#include <sluice/operator/streaming.hpp>
#include <sluice/pipe/derive.hpp>
#include <sluice/pipe/reshape.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/ownership.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/row_error.hpp>

// The kernels that compute, select or rename fields, and give one row for each.
namespace sluice::detail {

template <literal Name, class Arguments, class F, class In, class Live>
class kernel<derive_stage<Name, Arguments, F>, In, Live> {
 public:
  using reads = Arguments;

  kernel(derive_stage<Name, Arguments, F> const& stage, worker_context& context)
      : function_(stage.function, context), error_slot_(context.error_slot) {}

  void begin_morsel(morsel_id /*morsel*/) {}

  [[gnu::always_inline]] void operator()([[maybe_unused]] auto const& values, auto const& push) {
    if constexpr (has<Live, Name>) {
      using derived = column<Name, type_of<Live, Name>>;
      typename derived::type value{};
      if constexpr (is_text<typename derived::type> && !is_expression_function<F>) text_.clear();
      try {
        if constexpr (is_expression_function<F>) {
          assign_value(value, (*function_)(values));
        } else {
          function_parameters<F, In, Arguments>::apply(values, [&](auto const&... arguments) {
            value = import_value<derived>((*function_)(arguments...), text_, values);
          });
        }
      } catch (...) {
        error_slot_.set_from_exception(Name.view());
        return;
      }
      push(row<derived>{std::in_place, std::move(value)});
    } else {
      push(row<>{});
    }
  }

  void finish() { function_.finish(); }

 private:
  prepared<F> function_;
  row_error& error_slot_;
  arena text_;
};

template <class Names, bool Retains, class In, class Live>
class kernel<select_stage<Names, Retains>, In, Live> {
 public:
  using reads = fields<>;

  kernel(select_stage<Names, Retains> const& /*stage*/, worker_context& /*context*/) {}
  void begin_morsel(morsel_id /*morsel*/) {}
  [[gnu::always_inline]] void operator()(row<> /*none*/, auto const& push) const { push(row<>{}); }
  void finish() {}
};

template <literal Old, literal New, class In, class Live>
class kernel<rename_stage<Old, New>, In, Live> {
 public:
  using reads = fields<Old>;

  kernel(rename_stage<Old, New> const& /*stage*/, worker_context& /*context*/) {}
  void begin_morsel(morsel_id /*morsel*/) {}

  [[gnu::always_inline]] void operator()([[maybe_unused]] auto const& values,
                                         auto const& push) const {
    if constexpr (has<Live, New>) {
      push(row<column<New, type_of<In, Old>>>{std::in_place, value_of<Old>(values)});
    } else {
      push(row<>{});
    }
  }

  void finish() {}
};

template <literal Prefix, class In, class Live>
class kernel<prefix_stage<Prefix>, In, Live> {
  using input = typename prefix_stage<Prefix>::template input<In, Live>;

 public:
  using reads = typename input::field_names;

  kernel(prefix_stage<Prefix> const& /*stage*/, worker_context& /*context*/) {}

  void begin_morsel(morsel_id /*morsel*/) {}

  template <class... Columns>
  [[gnu::always_inline]] void operator()([[maybe_unused]] row<Columns...> const& values,
                                         auto const& push) const {
    push(row_of<decltype(prefix_stage<Prefix>::output(input{}))>{
        std::in_place, value_of<Columns::name>(values)...});
  }

  void finish() {}
};

}  // namespace sluice::detail
