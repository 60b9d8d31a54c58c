#pragma once

#include <string>

#include <sluice/pipe/late_stage.hpp>
#include <sluice/pipe/sort_by.hpp>
#include <sluice/schema/describe.hpp>
#include <sluice/schema/field.hpp>

namespace sluice {

namespace detail {

template <literal... Keys>
struct unique_stage : stage<unique_stage<Keys...>> {
  template <class In>
  using keys = decltype(ascending(chosen_or_all<In, Keys...>{}));

  template <class In>
  static constexpr auto output(In in) {
    return sort_stage<keys<In>>::output(in);
  }

  static std::string name() {
    return format_message("unique {}", join_names(fields<Keys...>::names));
  }
};

}  // namespace detail

/// Keeps the first row for each value of these fields, or of all fields. Rows come in key order.
template <literal... Keys>
inline constexpr detail::unique_stage<Keys...> unique{};

}  // namespace sluice
