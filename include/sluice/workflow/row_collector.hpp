#pragma once

#include <cstddef>
#include <memory>

#include <sluice/execution/run_options.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operator/serialized_rows.hpp>
#include <sluice/plan/plan_builder.hpp>
#include <sluice/support/function_ref.hpp>

namespace sluice::detail {

/// The sink of `collect`. Workers keep their rows serialized, so that the result can be allocated
/// at its final size and filled in parallel.
class row_collector final : public byte_sink {
 public:
  /// Given the index of the first of `row_count` rows, and their bytes.
  using block_reader =
      function_ref<void(std::size_t first_index, std::size_t row_count, char const* bytes)>;

  row_collector();
  row_collector(row_collector const&) = delete;
  row_collector& operator=(row_collector const&) = delete;
  ~row_collector();

  /// Runs `flow` in this process, and returns the number of rows.
  std::size_t run(logical_plan const& flow, run_options const& options);

  /// Calls `read` for each morsel's rows, on several threads.
  void read_blocks(block_reader read) const;

  std::unique_ptr<byte_sink_state> make_sink_state(worker_context& context) override;

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace sluice::detail
