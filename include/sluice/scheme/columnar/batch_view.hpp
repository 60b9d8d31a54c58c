#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/columnar/batch_loader.hpp>
#include <sluice/scheme/columnar/values.hpp>
#include <sluice/support/row_error.hpp>

namespace sluice::detail {

/// The values of a batch that has no codes, or whose codes have been decoded.
struct column_view {
  column_view(column_reader const& column, column_batch const& batch)
      : values(batch.values),
        states(batch.has_nulls ? batch.states.data() : nullptr),
        parser(&column.parser) {}

  /// The row's state must be one that the field accepts.
  template <class T>
  [[gnu::always_inline]] T get(std::size_t row, [[maybe_unused]] row_error& error_slot) const {
    if constexpr (is_nullable<T>) {
      if (states != nullptr && states[row] == column_batch::null) return std::nullopt;
    }
    if constexpr (is_parsed_from_text<plain_t<T>>) {
      return parser->read<plain_t<T>>(load_value<std::string_view>(values, row), error_slot);
    } else {
      return load_value<plain_t<T>>(values, row);
    }
  }

  char const* values;
  column_batch::state const* states;
  cell_reader const* parser;
};

/// The `Fields` of a scan's `Live` columns, read in place. Its indices are those of the batch's
/// rows or, if it `IsSelected`, those in the loader's selection.
template <class Live, class Fields, bool IsSelected,
          class Indices = std::make_index_sequence<Fields::size>>
class batch_view;

template <class Live, class... Columns, bool IsSelected, std::size_t... I>
class batch_view<Live, columns<Columns...>, IsSelected, std::index_sequence<I...>> {
 public:
  static constexpr std::size_t capacity = max_column_batch_rows;
  /// Whether reading a row may set the `error_slot`.
  static constexpr bool may_fail = (is_parsed_from_text<plain_t<typename Columns::type>> || ...);

  /// It decodes the columns, which may shrink the selection.
  batch_view(batch_loader& loader, row_error& error_slot)
      : columns_{decode(loader, field_index<Live, Columns::name>)...},
        selection_(loader.get_selection().data()),
        error_slot_(&error_slot) {}

  [[nodiscard, gnu::always_inline]] std::size_t get_row_index(std::size_t index) const {
    return IsSelected ? selection_[index] : index;
  }

  [[gnu::always_inline]] row<Columns...> operator[]([[maybe_unused]] std::size_t index) const {
    return row<Columns...>{std::in_place, columns_[I].template get<typename Columns::type>(
                                              get_row_index(index), *error_slot_)...};
  }

 private:
  static column_view decode(batch_loader& loader, std::size_t index) {
    loader.decode_column(index);
    return {loader.columns[index], loader.columns[index].batch};
  }

  std::array<column_view, sizeof...(I)> columns_;
  std::uint16_t const* selection_;
  row_error* error_slot_;
};

/// The value of a row of any loaded column, decoded or not, or a default if it is invalid.
template <class T>
T get_value_or_default(column_reader const& column, std::size_t row) {
  if (column.batch.get_state(row) != column_batch::valid) return {};
  auto const [owner, index] = column.batch.locate_value(row);
  row_error ignored;
  return column_view(column, *owner).get<T>(index, ignored);
}

}  // namespace sluice::detail
