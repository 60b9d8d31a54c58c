#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/support/function_ref.hpp>

namespace sluice::detail {

/// One source, the streaming operators that are fused with it, and their sinks.
class physical_pipeline {
 public:
  enum class role : std::uint8_t {
    emit,  ///< It pushes the rows of `source` to that node's consumers.
    build_table,
    sort_merge_join,
  };

  explicit physical_pipeline(operator_node& source_node, role pipeline_role = role::emit)
      : source(source_node), purpose(pipeline_role) {}
  physical_pipeline(physical_pipeline const&) = delete;
  physical_pipeline& operator=(physical_pipeline const&) = delete;
  virtual ~physical_pipeline() = default;

  virtual void execute(run_context& run) = 0;

  /// Whether it has any work, given the pipelines that have been executed.
  [[nodiscard]] virtual bool is_required() const { return source.has_active_consumer(); }

  /// Frees what it would read. It is called once the pipeline is executed or skipped.
  virtual void release_inputs() {}

  /// Whether one worker must read its morsels in order, for an operator such as `limit`.
  [[nodiscard]] bool is_sequential() const;

  /// Whether it is sequential only for one `limit`, and workers can read ahead of that unobserved:
  /// none of the user's functions would run for more rows or on more threads, and no error would
  /// change.
  [[nodiscard]] bool can_read_ahead() const;

  /// When it has work, for `explain`. Empty if it always has.
  [[nodiscard]] virtual std::string_view describe_condition() const { return {}; }

  operator_node& source;
  role purpose;
  bool has_run = false;
  std::size_t index = 0;  ///< In the order of execution.
};

/// One worker's local state of a whole pipeline.
class pipeline_worker {
 public:
  pipeline_worker() = default;
  pipeline_worker(pipeline_worker const&) = delete;
  pipeline_worker& operator=(pipeline_worker const&) = delete;
  virtual ~pipeline_worker() = default;

  virtual bool claim_morsel(morsel_id& morsel) = 0;
  virtual void read_morsel(morsel_id morsel) = 0;
  virtual void end_morsel() = 0;
  virtual void finish() = 0;
};

/// Where a source and a consumer are fused: the consumer inlines into the source's loop.
template <class Source, row_consumer Consumer>
class fused_worker final : public pipeline_worker {
  static_assert(source_operator<Source, typename Consumer::local_state>);

 public:
  // Set-up is `cold`, which makes it quicker to compile.
  [[gnu::cold]] fused_worker(Source& source, Consumer const& consumer, worker_context& context)
      : reader_(source, context), consumer_(consumer, context) {}

  fused_worker(fused_worker const&) = delete;
  fused_worker& operator=(fused_worker const&) = delete;
  [[gnu::cold]] ~fused_worker() override = default;

  bool claim_morsel(morsel_id& morsel) override { return reader_.claim(morsel); }
  void read_morsel(morsel_id morsel) override {
    consumer_.begin_morsel(morsel);
    reader_.read(consumer_);
  }
  void end_morsel() override { consumer_.end_morsel(); }
  void finish() override {
    reader_.finish();
    consumer_.finish();
  }

 private:
  typename Source::reader reader_;
  typename Consumer::local_state consumer_;
};

using worker_factory = function_ref<std::unique_ptr<pipeline_worker>(worker_context&)>;

}  // namespace sluice::detail
