#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/schema/other_columns.hpp>
#include <sluice/schema/row.hpp>

// The columns of a sink whose rows have `other_columns`, which are known only at run time.
namespace sluice::detail {

struct output_column {
  std::string name;
  std::size_t field_index;                   ///< Among the written fields.
  std::optional<std::size_t> value_index{};  ///< Among the values of a field of other columns.
};

using output_layout = std::vector<output_column>;

/// A scheme that can write other columns. It has `writer<Schema>(layout)` and
/// `format<Schema>(layout)`.
template <class Scheme>
concept writes_other_columns = Scheme::writes_other_columns;

/// The values of each field of other columns come in their order. This gives the values of rows of
/// `Schema` by their columns.
template <class Schema, class Indices = std::make_index_sequence<Schema::size>>
class column_values;

template <class... Columns, std::size_t... I>
class column_values<columns<Columns...>, std::index_sequence<I...>> {
 public:
  explicit column_values(output_layout const& layout) {
    for (output_column const& column : layout) field_indices_.push_back(column.field_index);
  }

  /// Calls `use(column_index, value)` for each column.
  [[gnu::always_inline]] void for_each(row<Columns...> const& values, auto const& use) const {
    std::array<std::string_view, sizeof...(I)> unread{get_packed<I>(values.template get<I>())...};
    for (std::size_t column = 0; std::size_t const field : field_indices_) {
      static_cast<void>((
          (field == I && (use(column, take_value<I>(values.template get<I>(), unread[I])), true)) ||
          ...));
      ++column;
    }
  }

 private:
  static constexpr std::array is_packed{names_other_columns(Columns::name.view())...};

  /// The field is null after an outer join without a match.
  template <std::size_t Index>
  [[gnu::always_inline]] static std::string_view get_packed([[maybe_unused]] auto const& field) {
    if constexpr (is_packed[Index]) {
      if (!is_null(field)) return plain(field);
    }
    return {};
  }

  template <std::size_t Index>
  [[gnu::always_inline]] static decltype(auto) take_value(
      [[maybe_unused]] auto const& field, [[maybe_unused]] std::string_view& unread) {
    if constexpr (is_packed[Index]) {
      return take_other_value(unread);
    } else {
      return field;
    }
  }

  std::vector<std::size_t> field_indices_;
};

}  // namespace sluice::detail
