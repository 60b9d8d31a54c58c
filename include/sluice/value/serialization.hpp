#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/types.hpp>

// Rows as bytes, for spill files and checkpoints. Text is its length and then its bytes, a
// trivially copyable value is its own bytes, and any other value is its key.
namespace sluice::detail {

/// A type with no traits might be a view of something that will be gone.
template <class T>
concept self_contained =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || printable_value<T> || ordered_value<T>;

template <class T>
concept serializable_value =
    self_contained<T> && (std::is_trivially_copyable_v<T> || ordered_value<T>);

/// Reports the first field that an operator cannot store.
template <class... Columns>
constexpr bool require_serializable(columns<Columns...> /*schema*/) {
  [[maybe_unused]] auto const require = []<class Column>(Column /*column*/) {
    if constexpr (!serializable_value<plain_t<typename Column::type>>) {
      report_error<diagnostic::unsupported_type<Column::name, typename Column::type>>();
    }
  };
  (require(Columns{}), ...);
  return true;
}

template <class T>
void write_bytes(std::span<T> values, text_buffer& out) {
  out.append({reinterpret_cast<char const*>(values.data()), values.size_bytes()});
}

template <class T>
void write_value(T const& value, text_buffer& out) {
  if constexpr (is_nullable<T>) {
    write_value(value.has_value(), out);
    if (value) write_value(*value, out);
  } else if constexpr (is_text<T>) {
    write_value(static_cast<std::uint64_t>(value.size()), out);
    out.append(value);
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    char* const bytes = out.prepare(sizeof value);
    store(bytes, value);
    out.extend_to(bytes + sizeof value);
  } else if constexpr (ordered_value<T>) {
    write_value(value_traits<T>::to_key(value), out);
  }
}

/// Text points into the bytes, which must be padded.
template <class T>
T read_value(char const*& at) {
  if constexpr (is_nullable<T>) {
    if (!read_value<bool>(at)) return std::nullopt;
    return read_value<plain_t<T>>(at);
  } else if constexpr (is_text<T>) {
    auto const size = read_value<std::uint64_t>(at);
    return {(at += size) - size, size};
  } else if constexpr (std::is_trivially_copyable_v<T>) {
    return load<T>((at += sizeof(T)) - sizeof(T));
  } else if constexpr (ordered_value<T>) {
    return value_traits<T>::from_key(read_value<viewed_t<key_type<T>>>(at));
  } else {
    return {};  // `require_serializable` has reported it.
  }
}

template <class... Columns>
void write_row([[maybe_unused]] row<Columns...> const& values, [[maybe_unused]] text_buffer& out) {
  (write_value(value_of<Columns::name>(values), out), ...);
}

template <class... Columns>
row<Columns...> read_row(columns<Columns...> /*schema*/, [[maybe_unused]] char const*& at) {
  return row<Columns...>{std::in_place, read_value<typename Columns::type>(at)...};
}

}  // namespace sluice::detail
