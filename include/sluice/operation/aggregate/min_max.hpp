#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/value/types.hpp>

namespace sluice {

namespace detail {

/// The minimum or maximum value. It works on keys, whose order is total: among floats, NaN is the
/// greatest, and a zero comes out as 0.0 whichever was met first.
template <literal Result, bool Greatest, ordered_value T>
struct extreme {
  using results = schema<field<Result, T>>;
  using context = key_type<T>;
  static constexpr bool null_when_empty = true;

  static context start() { return Greatest ? context{0} : static_cast<context>(~context{0}); }
  static void aggregate(context& best, T const& value) {
    merge(best, value_traits<T>::to_key(value));
  }
  static void merge(context& best, context other) {
    best = Greatest ? std::max(best, other) : std::min(best, other);
  }
  static void complete(context best, auto emit) { emit(value_traits<T>::from_key(best)); }
};

/// Text has no greatest value to start from.
template <literal Result, bool Greatest, ordered_value T>
  requires is_text<key_type<T>>
struct extreme<Result, Greatest, T> {
  using results = schema<field<Result, T>>;
  using context = std::optional<std::string>;
  static constexpr bool null_when_empty = true;
  static constexpr bool keeps_no_text = true;

  static context start() { return {}; }
  static void aggregate(context& best, T const& value) {
    offer(best, value_traits<T>::to_key(value));
  }
  static void merge(context& best, context const& other) {
    if (other) offer(best, *other);
  }
  static void complete(context const& best, auto emit) {
    if (best) emit(value_traits<T>::from_key(*best));
  }

  static void offer(context& best, std::string_view key) {
    if (!best || (Greatest ? key > *best : key < *best)) best = key;
  }
};

}  // namespace detail

/// A field's minimum, as `min`, in the order of sorting.
template <literal Field>
struct Min {
  using arguments = fields<Field>;
  template <ordered_value T>
  using typed = detail::extreme<"min", false, T>;
};

/// A field's greatest value, as `max`, in the order of sorting.
template <literal Field>
struct Max {
  using arguments = fields<Field>;
  template <ordered_value T>
  using typed = detail::extreme<"max", true, T>;
};

}  // namespace sluice
