#pragma once

#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/expression/arithmetic.hpp>
#include <sluice/expression/durations.hpp>
#include <sluice/schema/narrowing.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/text_search.hpp>
#include <sluice/value/key.hpp>

// Comparisons follow the order of sorting: text by bytes, -0.0 equal to 0.0, and NaN equal to NaN
// and above every number. They are exact across types.
namespace sluice {

namespace detail {

template <class A, class B>
concept time_operands = (instant<A> && instant<B>) || (fixed_duration<A> && fixed_duration<B>);

/// A number or a time. Any other type but text is compared by the user's code, which may throw.
template <class T>
concept builtin_scalar = std::is_arithmetic_v<T> || decimal_operands<T, T> || time_operands<T, T>;

template <class A, class B>
concept comparable_values =
    (plain_number_type<A> && plain_number_type<B>) || decimal_operands<A, B> ||
    time_operands<A, B> || (std::same_as<A, B> && (ordered_value<A> || std::totally_ordered<A>));

[[gnu::always_inline]] inline bool is_same_text(std::string_view a, std::string_view b) {
  return a.size() == b.size() && has_bytes_at(b.data(), a);
}

/// Two values of one type, or of types that `<` compares exactly, in the order of `a` and `b`.
template <class A, class B>
[[gnu::always_inline]] inline auto align_operands(A const& a, B const& b) {
  if constexpr (instant<A>) {
    return align_operands(a.time_since_epoch(), b.time_since_epoch());
  } else if constexpr (time_operands<A, B>) {
    if constexpr (std::same_as<A, B>) {
      return std::pair(a.count(), b.count());
    } else {
      return std::pair(count_in<common_duration<A, B>>(a), count_in<common_duration<A, B>>(b));
    }
  } else if constexpr (integer<A> && integer<B>) {
    using wide = std::conditional_t<holds_every_value<A, std::int64_t>() &&
                                        holds_every_value<B, std::int64_t>(),
                                    std::int64_t, int128>;
    return std::pair(wide{a}, wide{b});
  } else if constexpr (std::floating_point<A> && std::floating_point<B> && sizeof(A) != sizeof(B)) {
    // A float that was read from "0.1" equals the constant 0.1.
    auto const narrow = static_cast<float>(a);
    bool const is_tie = narrow == static_cast<float>(b) && narrow != 0 && std::isfinite(narrow);
    return is_tie ? std::pair(0.0, 0.0) : std::pair<double, double>(a, b);
  } else if constexpr (float_operands<A, B>) {
    std::pair const rounded(static_cast<double>(a), static_cast<double>(b));
    if constexpr ((integer<A> && sizeof(A) == 8) || (integer<B> && sizeof(B) == 8)) {
      if (rounded.first == rounded.second) [[unlikely]] {
        return std::pair(static_cast<double>(static_cast<int128>(a) - static_cast<int128>(b)), 0.0);
      }
    }
    return rounded;
  } else if constexpr (!decimal_operands<A, B> && ordered_value<A>) {
    return std::pair(value_traits<A>::to_key(a), value_traits<B>::to_key(b));
  } else {
    return std::pair<A const&, B const&>(a, b);
  }
}

template <class A, class B>
  requires comparable_values<A, B>
[[gnu::always_inline]] inline bool is_equal(A const& left, B const& right) {
  auto const [a, b] = align_operands(left, right);
  if constexpr (is_text<A>) {
    return is_same_text(a, b);
  } else if constexpr (float_operands<A, B>) {
    return a == b || (std::isnan(a) && std::isnan(b));
  } else {
    return a == b;
  }
}

template <class A, class B>
  requires comparable_values<A, B>
[[gnu::always_inline]] inline bool is_less(A const& left, B const& right) {
  auto const [a, b] = align_operands(left, right);
  if constexpr (float_operands<A, B>) {
    return !std::isgreaterequal(a, b) && !std::isnan(a);
  } else {
    return a < b;
  }
}

enum class relation : std::uint8_t { equal, not_equal, less, less_equal, greater, greater_equal };

template <relation Relation>
struct comparison : scalar_function {
  static constexpr int precedence = 4;
  static constexpr bool may_fail = false;
  static constexpr std::string_view name() {
    return std::array{"==", "!=", "<", "<=", ">", ">="}[std::to_underlying(Relation)];
  }

  template <class A, class B>
    requires comparable_values<A, B>
  [[gnu::always_inline]] bool operator()(A const& a, B const& b) const {
    using enum relation;
    if constexpr (Relation == equal || Relation == not_equal) {
      return is_equal(a, b) == (Relation == equal);
    } else if constexpr (Relation == less || Relation == greater_equal) {
      return is_less(a, b) == (Relation == less);
    } else {
      return is_less(b, a) == (Relation == greater);
    }
  }
};

}  // namespace detail

template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator==(A const& a, B const& b) {
  return detail::make_expression(detail::comparison<detail::relation::equal>{}, a, b);
}
template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator!=(A const& a, B const& b) {
  return detail::make_expression(detail::comparison<detail::relation::not_equal>{}, a, b);
}
template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator<(A const& a, B const& b) {
  return detail::make_expression(detail::comparison<detail::relation::less>{}, a, b);
}
template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator<=(A const& a, B const& b) {
  return detail::make_expression(detail::comparison<detail::relation::less_equal>{}, a, b);
}
template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator>(A const& a, B const& b) {
  return detail::make_expression(detail::comparison<detail::relation::greater>{}, a, b);
}
template <class A, class B>
  requires expression_operands<A, B>
constexpr auto operator>=(A const& a, B const& b) {
  return detail::make_expression(detail::comparison<detail::relation::greater_equal>{}, a, b);
}

}  // namespace sluice
