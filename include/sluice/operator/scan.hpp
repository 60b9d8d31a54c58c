#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <vector>

#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/pipeline.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/scheme/input_splitter.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/tap/any_source_tap.hpp>
#include <sluice/tap/tap.hpp>

// The pipelines that start at a source tap.
namespace sluice::detail {

/// A scheme's `feed` that also declares how its inputs can be split.
template <class Source>
concept scan_source = requires {
  { Source::is_splittable } -> std::convertible_to<bool>;
} && (!Source::is_splittable || requires(Source const& source) {
                        { source.get_splitter() } -> std::same_as<input_splitter>;
                      });

/// Chooses which of a scan's inputs are read.
class input_selector {
 public:
  input_selector() = default;
  input_selector(input_selector const&) = delete;
  input_selector& operator=(input_selector const&) = delete;
  virtual ~input_selector() = default;

  /// Called once for each input, in order.
  virtual bool select(input const& file, worker_context& context) = 0;
};

class file_scan : public physical_pipeline {
 public:
  file_scan(operator_node& node, any_source_tap source_tap);
  ~file_scan() override;

  /// Keeps those of `listed` that the `selector` selects.
  void set_inputs(std::vector<input> listed, run_context& run);

  /// Sets the source's `first_header`, if its other columns are live. It may replace one of
  /// `listed`.
  virtual void read_columns(std::vector<input>& listed, run_options const& options) = 0;

  void execute(run_context& run) override;

  /// Calls `use` with the way to split the inputs, which lasts for that call.
  void with_splitter(run_context& run, function_ref<void(input_splitter const&)> use);

  any_source_tap tap;
  std::unique_ptr<input_selector> selector;
  std::vector<input> inputs;

 protected:
  struct opened_source {
    std::size_t max_workers;
    worker_factory make_worker;
    function_ref<input_splitter()> get_splitter;
  };

 private:
  virtual void open(run_context& run, function_ref<void(opened_source const&)> use) = 0;
};

template <source_scheme Scheme, row_consumer Consumer>
class fused_file_scan final : public file_scan {
 public:
  fused_file_scan(operator_node& node, any_source_tap source_tap, Scheme const& scheme,
                  Consumer const& consumer)
      : file_scan(node, source_tap), scheme_(scheme), consumer_(consumer) {}

  void read_columns([[maybe_unused]] std::vector<input>& listed,
                    [[maybe_unused]] run_options const& options) override {
    if constexpr (has_other_columns<live>)
      source.first_header = scheme_.read_columns(listed, options);
  }

 private:
  using live = typename Consumer::input;

  auto make_scan(run_context& run) const {
    if constexpr (has_other_columns<live>) {
      return scheme_.template feed<live>(inputs, run, source.first_header);
    } else {
      return scheme_.template feed<live>(inputs, run);
    }
  }

  [[gnu::cold]] void open(run_context& run, function_ref<void(opened_source const&)> use) override {
    auto scan = make_scan(run);
    using scan_type = decltype(scan);
    static_assert(scan_source<scan_type>);
    use({scan.get_max_workers(),
         [&](worker_context& context) {
           return make_as<pipeline_worker, fused_worker<scan_type, Consumer>>(scan, consumer_,
                                                                              context);
         },
         [&] {
           if constexpr (scan_type::is_splittable) {
             return scan.get_splitter();
           } else {
             return input_splitter{};
           }
         }});
  }

  Scheme const& scheme_;
  Consumer consumer_;
};

}  // namespace sluice::detail
