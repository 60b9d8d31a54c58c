#pragma once

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>

namespace sluice::detail {

/// The `row_kernel` that runs `Stage` on rows of `In`, of whose output only `Live` is used. Each
/// stage that works on one row at a time specializes it.
template <class Stage, class In, class Live>
class kernel;

/// Joins two layers into a row, in a function of its own. Inlined, a wide row's code would be
/// compiled again for each operator before it.
template <class Live>
[[gnu::noinline]] void push_wide(auto& next, auto const& newer, auto const& older) {
  next(project(Live{}, newer, older));
}

/// The `Live` fields that either row has. Only the two short lists are traversed.
template <class Live, class Computed, class Newer, class Front = typename Computed::schema_type>
using layer_of =
    pick<Live, typename only<concat<Front, without<typename Newer::schema_type, Front>>,
                             Live>::field_names>;

/// Between kernels a row travels in two layers: as it reached the first of them, and the fields
/// that have been computed since. So no operator copies the fields that it leaves unchanged.
template <class Live, class Next>
[[gnu::always_inline]] inline void push_layers(Next& next, auto const& newer, auto const& older) {
  if constexpr (Next::mode == input_mode::layers) {
    next.consume_layers(newer, older);
  } else if constexpr (Live::size <= max_inlined_fields) {
    next(project(Live{}, newer, older));
  } else {
    push_wide<Live>(next, newer, older);
  }
}

/// Runs the kernel of `Stage` on rows of `In`, and pushes its output into `Next`.
template <row_stage Stage, class In, row_consumer Next>
struct streaming_operator {
  using input = typename Stage::template input<In, typename Next::input>;

  class local_state {
   public:
    static constexpr input_mode mode = input_mode::layers;

    local_state(streaming_operator const& global, worker_context& context)
        : counter_(*global.node), kernel_(*global.stage, context), next_(global.next, context) {}

    void begin_morsel(morsel_id morsel) {
      kernel_.begin_morsel(morsel);
      next_.begin_morsel(morsel);
    }

    [[gnu::always_inline]] void operator()(row_of<input> const& values) {
      consume_layers(row<>{}, values);
    }

    template <class Newer, class Older>
    [[gnu::always_inline]] void consume_layers(Newer const& newer, Older const& older) {
      counter_.add();
      kernel_(project(only<pick<In, typename kernel_type::reads>, input>{}, newer, older),
              [&]<class Computed>(Computed const& computed) __attribute__((always_inline)) {
                push_layers<live>(
                    next_, project(layer_of<live, Computed, Newer>{}, computed, newer), older);
              });
    }

    void end_morsel() { next_.end_morsel(); }
    void finish() {
      kernel_.finish();
      next_.finish();
    }

   private:
    using live = typename Next::input;
    using kernel_type = kernel<Stage, In, live>;
    static_assert(row_kernel<kernel_type, Stage>);

    row_counter counter_;
    kernel_type kernel_;
    typename Next::local_state next_;
  };

  operator_node* node;
  Stage const* stage;
  Next next;
};

}  // namespace sluice::detail
