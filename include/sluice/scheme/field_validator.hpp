#pragma once

#include <array>
#include <string_view>

#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/value/cell_reader.hpp>

namespace sluice::detail {

/// Whether a raw field converts to its declared type. It is null for text, which always does.
using field_validator = bool (*)(cell_reader const& reader, std::string_view raw_field);

template <class T>
bool can_convert(cell_reader const& reader, std::string_view raw_field) {
  return reader.can_read<T>(raw_field);
}

template <class T>
constexpr field_validator get_validator() {
  if constexpr (is_text<T>) {
    return nullptr;
  } else {
    return can_convert<T>;
  }
}

template <class Schema>
inline constexpr std::array<field_validator, 0> validators_of{};
template <class... Columns>
inline constexpr std::array<field_validator, sizeof...(Columns)> validators_of<columns<Columns...>>{
    get_validator<typename Columns::type>()...};

}  // namespace sluice::detail
