#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <sluice/schema/field.hpp>
#include <sluice/schema/other_columns.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/types.hpp>

// A row without its types, for cold paths: error messages, partition paths and previews.
namespace sluice::detail {

struct erased_field {
  std::string_view name;
  void const* value;  ///< Null for a null value.
  /// Null if the type cannot be printed.
  void (*print)(void const* value, text_buffer& output);
  bool is_number;
};

using erased_row = std::span<erased_field const>;

template <class T>
[[gnu::noinline]] void print_erased(void const* value, text_buffer& output) {
  value_traits<T>::print(*static_cast<T const*>(value), output);
}

#ifdef SLUICE_INSTANCE
SLUICE_INSTANCE void print_erased<int>(void const*, text_buffer&);
SLUICE_INSTANCE void print_erased<std::int64_t>(void const*, text_buffer&);
SLUICE_INSTANCE void print_erased<std::string_view>(void const*, text_buffer&);
#endif

/// Prints the values of `other_columns`, with commas between them.
void print_other_values(void const* packed, text_buffer& output);

template <class T>
erased_field erase_field(std::string_view name, T const& value) {
  using type = plain_t<T>;
  erased_field erased{name, is_null(value) ? nullptr : &plain(value), nullptr,
                      number_value<type> || is_duration<type>};
  if constexpr (printable_value<type>) erased.print = print_erased<type>;
  if constexpr (is_text<T>) {
    if (names_other_columns(name)) erased.print = print_other_values;
  }
  return erased;
}

/// The result refers to `values`.
template <class... Columns>
std::array<erased_field, sizeof...(Columns)> erase_row(
    [[maybe_unused]] row<Columns...> const& values) {
  return {erase_field(Columns::name.view(), value_of<Columns::name>(values))...};
}

/// `name="value"` for each field that can be printed. Values are truncated if `is_brief`.
std::string describe_fields(erased_row fields, bool is_brief);

template <class... Columns>
[[gnu::cold]] std::string describe_row(row<Columns...> const& values, bool is_brief) {
  return describe_fields(erase_row(values), is_brief);
}

}  // namespace sluice::detail
