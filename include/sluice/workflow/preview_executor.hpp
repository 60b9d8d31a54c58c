#pragma once

#include <cstddef>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/run_options.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operator/checkpoint_file.hpp>
#include <sluice/operator/file_sink.hpp>
#include <sluice/operator/sink.hpp>
#include <sluice/plan/physical_plan.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/padded_vector.hpp>
#include <sluice/support/spill_file.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/value/erased_row.hpp>
#include <sluice/workflow/flow_executor.hpp>
#include <sluice/workflow/table_text.hpp>

namespace sluice::detail {

/// The first rows that reach a sink. Like a `limit`, it then finishes the sink's operator.
class sink_preview final : public row_receiver {
 public:
  sink_preview(file_sink& sink, std::size_t max_rows)
      : sink_(sink.node),
        layout_(sink.layout),
        written_count_(sink.description.written_fields.size()),
        max_rows_(max_rows) {}

  void receive(erased_row fields, worker_context& context) override {
    if (sink_.is_finished) return;
    is_number_.clear();
    for (output_column const& column : layout_)
      add_value(fields[column.field_index], column.value_index);
    for (erased_field const& each : fields.subspan(get_laid_out_count())) add_value(each, {});
    if (++row_count_ == max_rows_) context.finish_operator(sink_);
  }

  [[nodiscard]] std::string format() const {
    std::vector<std::string_view> names;
    names.reserve(layout_.size() + sink_.fields.size());
    for (output_column const& column : layout_) names.emplace_back(column.name);
    names.append_range(sink_.fields.subspan(get_laid_out_count()));
    return format_table(names, values_, {is_number_.data(), is_number_.size()});
  }
  [[nodiscard]] std::string const& get_name() const { return sink_.name; }

 private:
  /// How many of the fields the layout stands for.
  [[nodiscard]] std::size_t get_laid_out_count() const {
    return layout_.empty() ? 0 : written_count_;
  }

  /// Adds `field` or, given `value_index`, one of the other columns in it.
  void add_value(erased_field const& field, std::optional<std::size_t> value_index) {
    text_buffer text;
    std::optional<std::string_view> value;
    if (field.value != nullptr && value_index) {
      std::string_view packed = *static_cast<std::string_view const*>(field.value);
      for (std::size_t i = 0; i <= *value_index; ++i) value = take_other_value(packed);
    } else if (field.value != nullptr) {
      field.print(field.value, text);
      value = text.view();
    }
    values_.push_back(fit_to_width(value.value_or("null"), 40));
    is_number_.push_back(field.is_number);
  }

  operator_node& sink_;
  output_layout const& layout_;
  std::size_t written_count_;
  std::size_t max_rows_;
  std::size_t row_count_ = 0;
  padded_vector<bool> is_number_;
  std::vector<std::string> values_;  ///< Row after row.
};

/// Runs a flow until each sink has its first rows, and writes nothing.
class preview_executor final : public flow_executor {
 public:
  preview_executor(physical_plan& plan, run_options const& options, std::size_t row_count)
      : flow_executor(plan, options) {
    if (row_count < 1 || row_count > 10'000)
      fail("preview: rows must be from 1 to 10000, but is {}", row_count);
    for (file_sink& sink : plan.sinks) sink.divert_to(previews_.emplace_back(sink, row_count));
  }

  /// A table for each sink, under its name if there are several.
  [[nodiscard]] std::string format_tables() const {
    if (previews_.size() == 1) return previews_.front().format();
    std::string text;
    for (sink_preview const& each : previews_)
      text += format_message("{}{}\n{}", text.empty() ? "" : "\n", each.get_name(), each.format());
    return text;
  }

 private:
  struct null_output final : output {
    void write(std::string_view /*partition*/, std::string_view /*records*/) override {}
    void finish() override {}
    void commit() override {}
  };

  std::unique_ptr<output> open_output(
      std::string const& /*name*/, output_request const& /*request*/,
      function_ref<std::unique_ptr<output>()> /*open_tap*/) override {
    return make_as<output, null_output>();
  }

  std::unique_ptr<checkpoint_writer> create_checkpoint(std::string const& /*path*/,
                                                       std::string const& header) override {
    return std::make_unique<checkpoint_writer>(spill_file(run_.options().temp), header);
  }

  [[nodiscard]] bool sees_all_records() const override { return false; }

  std::list<sink_preview> previews_;
};

}  // namespace sluice::detail
