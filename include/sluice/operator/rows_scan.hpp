#pragma once

#include <algorithm>
#include <cstddef>

#include <sluice/execution/executor.hpp>
#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/pipeline.hpp>
#include <sluice/execution/run_context.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/pipe/rows.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/value/erased_row.hpp>

namespace sluice::detail {

/// The source operator over rows in memory.
template <class Schema, class Table, class Live>
class rows_source {
 public:
  rows_source(Table const& all_rows, run_context const& run)
      : rows_(all_rows),
        morsel_rows_(run.get_morsel_rows()),
        morsels_((rows_.size() + morsel_rows_ - 1) / morsel_rows_) {}

  [[nodiscard]] std::size_t get_max_workers() const { return morsels_.get_count(); }

  class reader {
   public:
    reader(rows_source& source, worker_context& context) : source_(source), context_(context) {}

    bool claim(morsel_id& morsel) { return source_.morsels_.claim(morsel); }

    void read(auto& push) {
      std::size_t const begin = context_.morsel.index * source_.morsel_rows_;
      std::size_t const end = std::min(begin + source_.morsel_rows_, source_.rows_.size());
      for (std::size_t index = begin; index < end; ++index) {
        ++context_.counts.records_read;
        push(source_.rows_.template get<Live>(index, text_));
        if (context_.error_slot.any()) [[unlikely]] {
          context_.handle_row_error(
              {"rows",
               index + 1,
               {},
               describe_row(source_.rows_.template get<Schema>(index, error_text_), false)});
        }
      }
    }

    void finish() {}

   private:
    rows_source& source_;
    worker_context& context_;
    arena text_;
    arena error_text_;
  };

 private:
  Table const& rows_;
  std::size_t morsel_rows_;
  morsel_counter morsels_;
};

template <class Schema, class Table, row_consumer Consumer>
class rows_scan final : public physical_pipeline {
 public:
  rows_scan(operator_node& node, rows_stage<Schema, Table> const& stage, Consumer const& consumer)
      : physical_pipeline(node), rows_(*stage.table), consumer_(consumer) {}

  void execute(run_context& run) override {
    using source_type = rows_source<Schema, Table, typename Consumer::input>;
    source_type all_rows(rows_, run);
    run.meter().begin(source.name, 0, true);
    run_workers(*this, run, all_rows.get_max_workers(), [&](worker_context& context) {
      return make_as<pipeline_worker, fused_worker<source_type, Consumer>>(all_rows, consumer_,
                                                                           context);
    });
  }

 private:
  Table const& rows_;
  Consumer consumer_;
};

}  // namespace sluice::detail
