#pragma once

#include <optional>

#include <sluice/execution/operator.hpp>
#include <sluice/schema/row.hpp>

namespace sluice::detail {

/// Pushes rows of `In` into `Enabled` if there is one, and otherwise into `Disabled`.
template <class In, row_consumer Enabled, row_consumer Disabled>
struct either_consumer {
  using input = only<In, typename Enabled::input, typename Disabled::input>;

  class local_state {
   public:
    static constexpr input_mode mode = input_mode::rows;

    local_state(either_consumer const& global, worker_context& context) {
      if (global.enabled) {
        enabled_.emplace(*global.enabled, context);
      } else {
        disabled_.emplace(global.disabled, context);
      }
    }

    void begin_morsel(morsel_id morsel) {
      visit([&](auto& state, auto /*fields*/) { state.begin_morsel(morsel); });
    }

    [[gnu::always_inline]] void operator()(row_of<input> const& values) {
      visit([&](auto& state, auto live)
                __attribute__((always_inline)) { state(project(live, values)); });
    }

    void end_morsel() {
      visit([](auto& state, auto /*fields*/) { state.end_morsel(); });
    }
    void finish() {
      visit([](auto& state, auto /*fields*/) { state.finish(); });
    }

   private:
    [[gnu::always_inline]] void visit(auto const& use) {
      if (enabled_) {
        use(*enabled_, typename Enabled::input{});
      } else if (disabled_) {
        use(*disabled_, typename Disabled::input{});
      }
    }

    std::optional<typename Enabled::local_state> enabled_;
    std::optional<typename Disabled::local_state> disabled_;
  };

  std::optional<Enabled> enabled;
  Disabled disabled;
};

}  // namespace sluice::detail
