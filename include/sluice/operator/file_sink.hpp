#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/reorder_buffer.hpp>
#include <sluice/execution/run_options.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operator/ordered_output.hpp>
#include <sluice/operator/partition_batch.hpp>
#include <sluice/operator/sink.hpp>
#include <sluice/operator/sink_layout.hpp>
#include <sluice/scheme/partition.hpp>
#include <sluice/support/deferred_work.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/tap/compression/coding.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// The global state of a sink operator.
class file_sink {
 public:
  file_sink(operator_node& sink_node, sink_description const& sink)
      : node(sink_node), description(sink) {}

  /// The part of the request that names a directory's files.
  [[nodiscard]] output_request make_request() const {
    output_request request{.suffix = std::string(description.suffix)};
    for (std::string_view const name : description.partition_fields)
      request.partition_names.push_back(escape_partition_name(name));
    return request;
  }

  /// Prepares the request for the tap, which the executor then opens.
  ordered_output& prepare_output(run_options const& options) {
    max_partition_bytes_ = 8 * options.piece_bytes;
    if (std::ranges::any_of(description.written_fields, names_other_columns))
      layout = make_output_layout(node, description.written_fields, description.writes_all_fields);
    output_ = std::make_unique<ordered_output>(description.tap.get_name(),
                                               description.get_format(description.scheme, layout),
                                               make_request());
    return *output_;
  }

  [[nodiscard]] ordered_output& get_output() const { return *output_; }

  /// Sends the rows to `target`, and none to the tap.
  void divert_to(row_receiver& target) {
    receiver = &target;
    node.kind = operator_kind::sequential;
  }

  /// Each partition gets little of one morsel, so many morsels are combined before a write.
  void add_partitions(partition_batch const& batch) {
    partitions_.append(batch);
    if (partitions_.size() > max_partition_bytes_) flush();
  }

  /// Writes all that is buffered here. It must follow the last pipeline.
  void flush() {
    if (partitions_.size() == 0) return;
    file_encoder encoder = output_->make_encoder();
    partitions_.write_to(*output_->target, encoder);
    partitions_.clear();
  }

  operator_node& node;
  sink_description description;
  row_receiver* receiver = nullptr;
  output_layout layout;  ///< Empty unless it writes other columns.

 private:
  std::unique_ptr<ordered_output> output_;
  partition_batch partitions_;
  std::size_t max_partition_bytes_ = 0;
};

/// A morsel's rows: encoded text or, for a partitioned sink, text for each partition.
class sink_batch final : public output_batch {
 public:
  explicit sink_batch(file_sink& sink) : sink_(sink) {}

  [[nodiscard]] std::size_t get_bytes() const override { return text.size() + partitions.size(); }
  void clear() override {
    text.clear();
    partitions.clear();
  }
  deferred_work deliver() override {
    if (sink_.description.partition_fields.empty())
      return sink_.get_output().target->begin_write({}, text.view());
    sink_.add_partitions(partitions);
    return {};
  }
  [[nodiscard]] std::unique_ptr<output_batch> make_empty() const override {
    return make_as<output_batch, sink_batch>(sink_);
  }

  text_buffer text;
  partition_batch partitions;

 private:
  file_sink& sink_;
};

struct sink_writer::state {
  sink_batch& get_batch() const { return static_cast<sink_batch&>(*batch); }

  file_sink& sink;
  worker_context& context;
  file_encoder encoder;
  std::unique_ptr<output_batch> batch;
  text_buffer partition_key{};
};

}  // namespace sluice::detail
