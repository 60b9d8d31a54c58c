#pragma once

#include <limits>
#include <optional>
#include <type_traits>

#include <sluice/schema/field.hpp>

namespace sluice::detail {

/// Whether the arithmetic type `To` holds every value of the arithmetic type `From`.
template <class From, class To>
constexpr bool holds_every_value() {
  using from = std::numeric_limits<From>;
  using to = std::numeric_limits<To>;
  return to::digits >= from::digits && (to::is_signed || !from::is_signed) &&
         (from::is_integer || !to::is_integer);
}

/// Whether a `From` becomes a `To` implicitly, with no value changed and no null lost.
template <class From, class To>
constexpr bool converts_safely() {
  if constexpr (std::is_same_v<From, std::nullopt_t>) {
    return is_nullable<To>;
  } else if constexpr (is_nullable<To>) {
    return converts_safely<plain_t<From>, plain_t<To>>();
  } else if constexpr (std::is_arithmetic_v<From> && std::is_arithmetic_v<To>) {
    return holds_every_value<From, To>();
  } else if constexpr (std::is_pointer_v<From> && std::is_arithmetic_v<To>) {
    return false;
  } else {
    return std::is_convertible_v<From const&, To>;
  }
}

}  // namespace sluice::detail
