#pragma once

#include <atomic>
#include <cstdint>
#include <type_traits>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/pipe/sequential.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/hash.hpp>
#include <sluice/value/erased_row.hpp>

// `sample` and `debug_print`, which depend on a row's number. The executor gives them their rows
// from one worker.
namespace sluice::detail {

/// By SplitMix64 of the row's number, which is the same on every machine.
inline bool keeps_row(sample_stage const& stage, std::uint64_t row_number, auto const& /*values*/) {
  std::uint64_t const bits = scramble(mix(stage.seed ^ 0xA0761D6478BD642F, 0xE7037ED1A0B428DB) +
                                      (row_number + 1) * golden_ratio);
  return static_cast<double>(bits >> 11) < stage.fraction * 0x1p53;
}

inline bool keeps_row(debug_stage const& stage, std::uint64_t /*row_number*/, auto const& values) {
  print_message(stage.stream, "{}{}{}\n", stage.label, stage.label.empty() ? "" : ": ",
                describe_row(values, false));
  return true;
}

template <class Stage, class In, row_consumer Next>
struct sequential_operator {
  using input = typename Stage::template input<In, typename Next::input>;

  class local_state {
   public:
    static constexpr input_mode mode = input_mode::rows;

    local_state(sequential_operator const& global, worker_context& context)
        : node_(*global.node), stage_(*global.stage), next_(global.next, context) {}

    void begin_morsel(morsel_id morsel) { next_.begin_morsel(morsel); }

    void operator()(row_of<input> const& values) {
      std::uint64_t const row_number = node_.row_count.load(std::memory_order_relaxed);
      node_.row_count.store(row_number + 1, std::memory_order_relaxed);
      if (keeps_row(stage_, row_number, values)) next_(project(typename Next::input{}, values));
    }

    void end_morsel() { next_.end_morsel(); }
    void finish() { next_.finish(); }

   private:
    operator_node& node_;
    Stage const& stage_;
    typename Next::local_state next_;
  };

  operator_node* node;
  Stage const* stage;
  Next next;
};

}  // namespace sluice::detail
