#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

#include <sluice/expression/analysis.hpp>
#include <sluice/expression/evaluation.hpp>
#include <sluice/expression/logic.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/columnar/batch_loader.hpp>
#include <sluice/scheme/columnar/batch_view.hpp>
#include <sluice/support/row_error.hpp>

namespace sluice::detail {

/// Narrows a loader's selection by conditions that cannot fail, one conjunct at a time. A conjunct
/// on one dictionary-encoded column is evaluated once for each entry, and not for each row.
template <class Live>
class batch_filter {
 public:
  batch_filter(batch_loader& loader, row_error& error_slot)
      : loader_(loader), error_slot_(error_slot) {}

  /// Each batch must then get the same conditions, in the same order.
  void begin_batch() { conjunct_count_ = 0; }

  template <field_expression A, field_expression B>
    requires(expression_fields<expression<conjunction, A, B>>::size > 1)
  void apply(expression<conjunction, A, B> const& tree, auto& scratch) {
    apply(get_at<0>(tree.operands), scratch);
    apply(get_at<1>(tree.operands), scratch);
  }

  template <class Tree>
  [[gnu::noinline]] void apply(Tree const& tree, auto& scratch) {
    using tested = only<Live, expression_fields<Tree>>;
    if (loader_.get_selection().empty()) return;
    if constexpr (tested::size == 1) {
      if (apply_to_codes(tested{}, tree, scratch)) return;
    }
    batch_view<Live, tested, false> const rows(loader_, error_slot_);
    loader_.select_rows([&](std::size_t row) __attribute__((always_inline)) {
      return is_true(tree, rows[row], scratch);
    });
  }

 private:
  /// Whether a conjunct is true, for each entry of a dictionary.
  struct code_mask {
    std::uint64_t dictionary_version = 0;
    std::vector<std::uint8_t> is_true;
  };

  template <class Tree, class Row, class Scratch>
  [[gnu::always_inline]] static bool is_true(Tree const& tree, Row const& values,
                                             Scratch& scratch) {
    if constexpr (expression_traits<Tree>::uses_scratch) scratch.results.clear();
    return is_true_value(evaluator<Row, Scratch>{values, scratch}(tree));
  }

  /// Returns false if the batch of `Column` has no codes.
  template <class Column>
  bool apply_to_codes(columns<Column> /*tested*/, auto const& tree, auto& scratch) {
    if (conjunct_count_ == masks_.size()) masks_.emplace_back();
    code_mask& mask = masks_[conjunct_count_++];
    constexpr std::size_t index = field_index<Live, Column::name>;
    column_batch const& batch = loader_.load_column(index);
    if (batch.dictionary == nullptr) return false;
    if (mask.dictionary_version != loader_.get_dictionary_version()) {
      mask.dictionary_version = loader_.get_dictionary_version();
      mask.is_true.resize(batch.dictionary->size);
      column_reader const& column = loader_.columns[index];
      column_view const entries(column, *batch.dictionary);
      for (std::size_t code = 0; code < mask.is_true.size(); ++code) {
        mask.is_true[code] =
            column.accepts(entries.states[code]) &&
            is_true(
                tree,
                row<Column>{std::in_place, entries.get<typename Column::type>(code, error_slot_)},
                scratch);
      }
    }
    loader_.select_codes(batch, mask.is_true.data());
    return true;
  }

  batch_loader& loader_;
  row_error& error_slot_;
  std::vector<code_mask> masks_;
  std::size_t conjunct_count_ = 0;
};

}  // namespace sluice::detail
