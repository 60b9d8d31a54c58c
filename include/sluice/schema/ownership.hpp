#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/narrowing.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/bytes.hpp>

// A row's text is a padded view that lasts only while the row is being pushed. These functions take
// text across that boundary, in both directions.
namespace sluice::detail {

/// Text that a built-in function has sliced from its argument, and so need not be checked or
/// copied.
struct argument_substring : std::string_view {};

/// Whether `text` lies inside one of the row's text fields, and so is as safe as they are.
template <class... Columns>
[[gnu::always_inline]] inline bool is_within_row(std::string_view text,
                                                 [[maybe_unused]] row<Columns...> const& values) {
  [[maybe_unused]] auto const inside = [text]<class T>(T const& value) {
    if constexpr (is_text<T>) {
      return !is_null(value) && is_subrange(text, plain(value));
    } else {
      return false;
    }
  };
  return (inside(value_of<Columns::name>(values)) || ...);
}

template <class Column, class Value>
inline constexpr bool fits_column =
    converts_safely<std::decay_t<Value const>, typename Column::type>();

/// The same value. Its text is copied into `storage`, unless it is part of `known`, a row that
/// outlives the result.
template <class T, class Known = row<>>
[[gnu::always_inline]] inline T materialize_value(T const& value, [[maybe_unused]] arena& storage,
                                                  [[maybe_unused]] Known const& known = {}) {
  if constexpr (is_text<T>) {
    if (!is_null(value) && !is_within_row(plain(value), known)) return storage.copy(plain(value));
  }
  return value;
}

/// Turns a value from outside the flow into the field `Column`. See `materialize_value` for
/// `storage` and `known`.
template <class Column, class Value, class Known = row<>>
[[gnu::always_inline]] inline typename Column::type import_value(Value const& value, arena& storage,
                                                                 Known const& known = {}) {
  using type = typename Column::type;
  if constexpr (!fits_column<Column, Value>) {
    report_error<diagnostic::narrowed_value<Column::name, Value, type>>();
    return {};
  } else if constexpr (std::is_same_v<Value, std::nullopt_t>) {
    return std::nullopt;
  } else if constexpr (is_nullable<Value>) {
    if (!value) return std::nullopt;
    return import_value<Column>(*value, storage, known);
  } else if constexpr (std::is_same_v<Value, argument_substring> && !std::is_same_v<Known, row<>>) {
    return std::string_view(value);
  } else if constexpr (is_text<type>) {
    return materialize_value<std::string_view>(value, storage, known);
  } else if constexpr (requires(plain_t<type> time) { drop_unprinted_parts(time); }) {
    return drop_unprinted_parts(static_cast<plain_t<type>>(value));
  } else {
    return static_cast<plain_t<type>>(value);
  }
}

/// The same row, with its text copied into `storage`.
template <class... Columns>
[[gnu::always_inline]] inline row<Columns...> materialize(
    [[maybe_unused]] row<Columns...> const& values, [[maybe_unused]] arena& storage) {
  return row<Columns...>{std::in_place,
                         materialize_value(value_of<Columns::name>(values), storage)...};
}

/// The same, except for text inside `stable`, which will last long enough as it is.
template <class... Columns>
[[gnu::always_inline]] inline row<Columns...> materialize(
    [[maybe_unused]] row<Columns...> const& values, [[maybe_unused]] arena& storage,
    std::string_view stable) {
  [[maybe_unused]] row<column<"text", std::string_view>> const known{std::in_place, stable};
  return row<Columns...>{std::in_place,
                         materialize_value(value_of<Columns::name>(values), storage, known)...};
}

template <class... Columns>
[[gnu::always_inline]] inline void prefetch_text([[maybe_unused]] row<Columns...> const& values) {
  [[maybe_unused]] auto const fetch = []<class T>([[maybe_unused]] T const& value) {
    if constexpr (is_text<T>) {
      // A reader of text loads several words, whatever its length.
      using words = std::array<char, 24>;
      if (!is_null(value) && plain(value).data() != nullptr)
        prefetch(reinterpret_cast<words const*>(plain(value).data()));
    }
  };
  (fetch(value_of<Columns::name>(values)), ...);
}

}  // namespace sluice::detail
