#pragma once

#include <string>
#include <string_view>
#include <tuple>

#include <sluice/pipe/branch.hpp>
#include <sluice/pipe/pipeline.hpp>

namespace sluice {

namespace detail {

namespace diagnostic {

template <class In, class Out>
struct optional_stage_changes_fields : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "the stages of enabled_if must take the incoming rows, and keep their fields and types, "
        "since those cannot depend on a run-time value. Fields: {}",
        {spell_type<In>()});
  }
};

}  // namespace diagnostic

template <class Pipe>
struct optional_stage : stage<optional_stage<Pipe>> {
  static constexpr std::string_view keyword = "enabled_if";
  template <class In>
  static constexpr auto output(In in) {
    using inner = decltype(side_output<In, Pipe>());
    if constexpr (is_error(inner{})) {
      return inner{};
    } else if constexpr (has_source<Pipe> ||
                         is_error(merge_stage<pipeline<>, Pipe>::output(In{}))) {
      return diagnostic::optional_stage_changes_fields<In, inner>{};
    } else {
      return merge_stage<pipeline<>, Pipe>::output(in);
    }
  }

  [[nodiscard]] auto get_state() const { return std::tie(is_enabled); }
  [[nodiscard]] std::string name() const {
    return is_enabled ? "enabled_if true" : "enabled_if false";
  }

  Pipe pipe;
  bool is_enabled;
};

}  // namespace detail

/// The stages of `pipe` if `is_enabled`, and otherwise none. They must keep the fields.
template <pipe_part Pipe>
auto enabled_if([[maybe_unused]] bool is_enabled, [[maybe_unused]] Pipe const& pipe) {
  if constexpr (detail::is_invalid<Pipe const&>) {
    return detail::invalid_pipeline{};
  } else {
    return detail::optional_stage<detail::pipeline_of<Pipe>>{
        {}, detail::as_pipeline(pipe), is_enabled};
  }
}

}  // namespace sluice
