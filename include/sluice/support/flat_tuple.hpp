#pragma once

#include <cstddef>
#include <utility>

// A tuple for long lists, such as a row's fields. It is an aggregate, and `get_at` names just one
// element, so a compiler's work grows with the number of elements and not with its square.
namespace sluice::detail {

template <std::size_t Index, class T>
struct tuple_slot {
  T value;
};

template <class Indices, class... Ts>
struct indexed_tuple;
template <std::size_t... I, class... Ts>
struct indexed_tuple<std::index_sequence<I...>, Ts...> : tuple_slot<I, Ts>... {};

template <class... Ts>
using flat_tuple = indexed_tuple<std::index_sequence_for<Ts...>, Ts...>;

template <std::size_t Index, class T>
[[gnu::always_inline]] constexpr T& get_at(tuple_slot<Index, T>& element) {
  return element.value;
}

template <std::size_t Index, class T>
[[gnu::always_inline]] constexpr T const& get_at(tuple_slot<Index, T> const& element) {
  return element.value;  // NOLINT(bugprone-return-const-ref-from-parameter)
}

}  // namespace sluice::detail
