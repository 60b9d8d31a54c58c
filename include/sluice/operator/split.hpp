#pragma once

#include <utility>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operator/streaming.hpp>
#include <sluice/pipe/split.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/text/split_layout.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/value/cell_reader.hpp>

namespace sluice::detail {

/// A `split` that has not been fused into a scan.
template <class Declared, literal Line, class Rules, class In, class Live>
class kernel<split_stage<Declared, Line, Rules>, In, Live> {
 public:
  using reads = fields<Line>;

  kernel(split_stage<Declared, Line, Rules> const& stage, worker_context& context)
      : tokenizer_(stage.rules.make_tokenizer(split_layout::make<Declared, Live>(
            stage.rules.formats, Line.view() == "line" || In::size == 1))),
        read_row_(stage.rules.formats),
        context_(context) {}

  void begin_morsel(morsel_id /*morsel*/) {}

  [[gnu::always_inline]] void operator()(auto const& values, auto const& push) {
    row_error& error_slot = context_.error_slot;
    // An earlier row of this record may have an error, which must not drop this one.
    if (error_slot.any()) [[unlikely]] {
      earlier_error_.restore(error_slot);
    }
    if (tokenizer_.tokenize(value_of<Line>(values), context_.counts, error_slot)) {
      auto const converted = read_row_(*this, error_slot);
      if (!error_slot.any()) push(converted);
    }
    if (earlier_error_.any()) [[unlikely]] {
      error_slot.restore(earlier_error_);
    }
  }

  void finish() {}

  /// For the `row_reader`.
  template <class Column>
  [[gnu::always_inline]] auto read(Column /*column*/, cell_reader const& reader,
                                   row_error& error_slot) const {
    return reader.read<typename Column::type>(tokenizer_[field_index<Declared, Column::name>],
                                              error_slot);
  }

 private:
  decltype(std::declval<Rules>().make_tokenizer(split_layout{})) tokenizer_;
  row_reader<only<Declared, Live>> read_row_;
  worker_context& context_;
  row_error earlier_error_;
};

}  // namespace sluice::detail
