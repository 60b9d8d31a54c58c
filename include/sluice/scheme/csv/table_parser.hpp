#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

#include <sluice/schema/schema.hpp>
#include <sluice/scheme/csv/dialect.hpp>
#include <sluice/scheme/csv/field_normalizer.hpp>
#include <sluice/scheme/csv/other_columns_batch.hpp>
#include <sluice/scheme/csv/table_framing.hpp>
#include <sluice/scheme/csv/table_tokenizer.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/text/column_conversion.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/row_batch.hpp>

namespace sluice::detail {

/// Fills `batch` with the records of the morsel, some at a time, and pushes its rows.
template <class Batch, class Push>
void read_table_morsel(record_loop& records, table_framing const& framing,
                       table_tokenizer& tokenizer, Batch& batch, Push& push) {
  table_layout const& file = framing.get_layout();
  dialect const& options = file.policy.options;
  records.set_adviser(framing);
  tokenizer.start(file);
  records.for_each_row(
      file.rules, batch,
      [&](record& next, std::span<std::uint32_t const> ends) {
        records.scratch().clear();
        batch.fill(
            [&](raw_batch raw_fields) { tokenizer.tokenize(records, next, ends, raw_fields); },
            field_normalizer{file.rules, records.current_block(), records.scratch(),
                             options.spreadsheet, options.dump, batch.get_selection().rejected},
            push);
      },
      push);
}

/// Turns delimited text into rows of the `Live` part of the `Declared` fields.
template <class Declared, class Live>
class table_parser {
 public:
  table_parser(table_framing const& framing, field_formats const& formats)
      : framing_(framing), tokenizer_(column_indices, all_nullable<Declared>), batch_(formats) {}
  [[nodiscard]] table_framing const& framing() const { return framing_; }

  template <class Push>
  void read(record_loop& records, table_framing const& file_framing, Push& push) {
    if constexpr (has_other_columns<Live>)
      batch_.set_column_count(file_framing.get_layout().other_indices.size());
    read_table_morsel(records, file_framing, tokenizer_, batch_, push);
  }

 private:
  static constexpr auto column_indices =
      indices_in<Declared, without<Live, fields<other_columns>>>();

  table_framing framing_;
  table_tokenizer tokenizer_;
  std::conditional_t<has_other_columns<Live>, other_columns_batch<Live>, row_batch<Live>> batch_;
};

}  // namespace sluice::detail
