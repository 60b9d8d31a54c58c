#pragma once

#include <cstddef>
#include <memory>
#include <optional>

#include <sluice/execution/run_options.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/operator/serialized_rows.hpp>
#include <sluice/plan/plan_builder.hpp>

namespace sluice::detail {

/// Runs a flow in the background, and hands its serialized rows to one reader, in order. Workers
/// wait while a few morsels' worth are unread.
class row_channel final : public byte_sink {
 public:
  struct block {
    char const* bytes = nullptr;  ///< Padded.
    std::size_t row_count = 0;
  };

  row_channel();
  row_channel(row_channel const&) = delete;
  row_channel& operator=(row_channel const&) = delete;
  /// Cancels the flow if it is still running.
  ~row_channel();

  /// `flow` ends in this sink. It starts at the first `read`.
  void set_flow(logical_plan const& flow, run_options const& options);

  /// The next rows, which last until the next call, or none at the end. If the flow fails, it
  /// throws once every earlier row has been read.
  block read();

  /// Discards the remaining rows. A flow with a trap still runs to its end, so that no bad record
  /// is lost. Any other is cancelled, and then has no report.
  std::optional<run_report> close();

  std::unique_ptr<byte_sink_state> make_sink_state(worker_context& context) override;

 private:
  struct state;
  std::unique_ptr<state> state_;
};

}  // namespace sluice::detail
