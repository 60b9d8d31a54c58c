#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/bytes.hpp>

namespace sluice {

/// In a list of fields, the columns of a `csv` source that it does not declare. They travel as one
/// text field, to a delimited or JSON sink.
inline constexpr literal other_columns{" other columns"};

namespace detail {

/// `with_prefix` may have lengthened the name.
constexpr bool names_other_columns(std::string_view name) {
  return name.ends_with(other_columns.view());
}

template <class Names>
inline constexpr bool has_other_columns = false;
template <class... Columns>
inline constexpr bool has_other_columns<columns<Columns...>> =
    (names_other_columns(Columns::name.view()) || ...);

namespace diagnostic {

template <class Fields>
struct misplaced_other_columns : check_error {
  static constexpr std::string get_message() {
    return "other_columns go from a csv source to a csv, delimited, text_line or json_lines sink. "
           "Anywhere else, declare each field, or put discard<other_columns> first.";
  }
};

}  // namespace diagnostic

template <class Schema>
using check_no_other_columns =
    std::conditional_t<has_other_columns<Schema>, diagnostic::misplaced_other_columns<Schema>,
                       accepted>;

/// A column of a source's first header.
struct source_column {
  std::string name;
  std::string_view field;  ///< Empty for one of the other columns.
};

/// In the field, each value is its size as this type, or `null_value_size`, and then its text.
using other_value_size = std::uint32_t;
inline constexpr other_value_size null_value_size = UINT32_MAX;

/// Removes the first value from `packed`. If that is empty, every value is null.
[[gnu::always_inline]] inline std::optional<std::string_view> take_other_value(
    std::string_view& packed) {
  if (packed.empty()) return std::nullopt;
  auto const size = load<other_value_size>(packed.data());
  packed.remove_prefix(sizeof size);
  if (size == null_value_size) return std::nullopt;
  packed.remove_prefix(size);
  return std::string_view(packed.data() - size, size);
}

}  // namespace detail

}  // namespace sluice
