#pragma once

#include <type_traits>
#include <utility>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/field.hpp>

namespace sluice::detail {

/// A stage that stands for another, which `Make` gives once the schema before it is known. That is
/// how a stage can apply to "all fields".
template <class Make>
struct late_stage : stage<late_stage<Make>> {
  template <class In>
  using resolved = decltype(std::declval<Make const&>()(In{}));

  template <class In>
  static constexpr auto output(In in) {
    return resolved<In>::output(in);
  }

  Make make;
};

/// The chosen fields or, if there are none, all of them.
template <class In, literal... Chosen>
using chosen_or_all =
    std::conditional_t<sizeof...(Chosen) == 0, typename In::field_names, fields<Chosen...>>;

}  // namespace sluice::detail
