#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/narrowing.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/value/types.hpp>

// The sides of a join may have keys of different types, if one type holds all their values exactly.
namespace sluice::detail {

namespace diagnostic {

template <class... Schemas>
struct mismatched_key_count : check_error {
  static constexpr std::string get_message() {
    return ("each side of a join needs as many keys." + ... +
            substitute(" One has {}.", {Schemas::size == 0 ? "none" : spell_type<Schemas>()}));
  }
};

template <class First, class... Others>
struct mismatched_keys : check_error {
  static constexpr std::string get_message() {
    using target = decltype(select_target<plain_t<typename First::type>,
                                          plain_t<typename Others::type>...>())::type;
    return substitute("the keys {} of a join do not compare exactly.",
                      {spell_types<First, Others...>()}) +
           (suggest_conversion<target, First>() + ... + suggest_conversion<target, Others>());
  }

 private:
  /// The first type, unless it is text or converts to a later one without loss.
  template <class A, class B = A, class... Later>
  static constexpr auto select_target() {
    using better = std::conditional_t<is_text<A> || converts_safely<A, B>(), B, A>;
    if constexpr (sizeof...(Later) == 0) {
      return std::type_identity<better>{};
    } else {
      return select_target<better, Later...>();
    }
  }

  template <class Target, class Key>
  static constexpr std::string suggest_conversion() {
    if (std::is_same_v<plain_t<typename Key::type>, Target>) return {};
    return substitute(
        " Add convert<field<{}, {}>> to the side that has {}.",
        {quote_name(Key::name.view()), spell_type<Target>(), spell_type<typename Key::type>()});
  }
};

}  // namespace diagnostic

/// The digits after the point of an integer or a decimal.
template <class T>
inline constexpr int scale_of = 0;
template <int Scale, int Bits>
inline constexpr int scale_of<decimal<Scale, Bits>> = Scale;

/// Gives the `std::type_identity` of a type that holds every value of the integers and decimals
/// `Ts`, or of void.
template <class... Ts>
constexpr auto deduce_exact_number() {
  constexpr int scale = std::max({scale_of<Ts>...});
  if constexpr (((integer<Ts> && holds_every_value<Ts, std::int64_t>()) && ...)) {
    return std::type_identity<std::int64_t>{};
  } else if constexpr ((std::is_unsigned_v<Ts> && ...)) {
    return std::type_identity<std::uint64_t>{};
  } else if constexpr (((is_wide_decimal<Ts> && scale_of<Ts> != scale) || ...)) {
    return std::type_identity<void>{};
  } else {  // 64 bits and 18 more digits fit in 38 digits.
    return std::type_identity<wide_decimal<scale>>{};
  }
}

/// The same for any plain types.
template <class First, class... Others>
constexpr auto deduce_key_type() {
  if constexpr ((std::is_same_v<First, Others> && ...)) {
    return std::type_identity<First>{};
  } else if constexpr ((same_unit_instant<First, Others> && ...)) {
    return select_finest_time<First, Others...>();  // An outer join gives the keys of any side.
  } else if constexpr (((integer<First> || is_decimal<First>) && ... &&
                        (integer<Others> || is_decimal<Others>))) {
    return deduce_exact_number<First, Others...>();
  } else {
    return std::type_identity<void>{};
  }
}

/// Gives the schema of the one key that these columns share, or a diagnostic.
template <class First, class... Others>
constexpr auto unify_key() {
  using type = decltype(deduce_key_type<plain_t<typename First::type>,
                                        plain_t<typename Others::type>...>())::type;
  if constexpr (std::is_void_v<type>) {
    return diagnostic::mismatched_keys<First, Others...>{};
  } else {
    constexpr bool has_nulls =
        (is_nullable<typename First::type> || ... || is_nullable<typename Others::type>);
    return columns<column<First::name, nullable_t<type, has_nulls>>>{};
  }
}

template <std::size_t Index, class... Schemas>
using key_at = decltype(unify_key<column_at<Schemas, Index>...>());

/// Gives the keys that the schemas share by position, under the first one's names, or a diagnostic.
template <class First, class... Others, std::size_t... I>
constexpr auto unify_keys(std::index_sequence<I...> /*positions*/) {
  if constexpr (((First::size != Others::size) || ...)) {
    return diagnostic::mismatched_key_count<First, Others...>{};
  } else if constexpr ((is_error(key_at<I, First, Others...>{}) || ...)) {
    return first_error_or(accepted{}, key_at<I, First, Others...>{}...);
  } else {
    return concat<columns<>, key_at<I, First, Others...>...>{};
  }
}

template <class First, class... Others>
using shared_keys = decltype(unify_keys<First, Others...>(std::make_index_sequence<First::size>{}));

/// A key of one side as the type `Shared` that all have, which is nullable if the key is.
template <class Shared, class T>
[[gnu::always_inline]] constexpr decltype(auto) widen_key(T const& value) {
  if constexpr (std::is_same_v<plain_t<T>, plain_t<Shared>>) {
    return value;
  } else if constexpr (is_nullable<T>) {
    return value ? widen_key<Shared>(*value) : Shared();
  } else {
    return Shared(static_cast<plain_t<Shared>>(value));
  }
}

}  // namespace sluice::detail
