#pragma once

#include <concepts>
#include <string>
#include <tuple>
#include <utility>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/output_layout.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/scheme/text/text_line.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri_taps.hpp>

namespace sluice {

namespace detail {

namespace diagnostic {
template <class Target>
struct not_a_sink : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "sink takes a file's name or a tap, and not {}. To call a function with each row, write "
        "for_each_row(pipe, function), and to get a vector, collect(pipe).",
        {spell_type<Target>()});
  }
};
}  // namespace diagnostic

/// The parameter of the one overload of `sink` that `| sink` selects.
struct sink_without_arguments {};

template <pipe_part Left>
invalid_pipeline operator|(Left const& /*left*/, void (* /*sink*/)(sink_without_arguments)) {
  report_error<diagnostic::missing_arguments<Left>>();
  return {};
}

template <class Tap, class Scheme, class Partitions = fields<>>
struct sink_stage : stage<sink_stage<Tap, Scheme, Partitions>> {
  /// Partition fields are in the directories' names, and in the files only if the scheme chooses
  /// them.
  template <class In>
  static constexpr auto written(In in) {
    if constexpr (constexpr auto rest = Scheme::write_schema(without<In, Partitions>{});
                  !is_error(rest)) {
      return rest;
    } else {
      return Scheme::write_schema(in);
    }
  }

  template <class In>
  static constexpr auto check_partitions() {
    if constexpr (Partitions::size == 0) {
      return accepted{};
    } else {
      return check_written<In, Partitions>();
    }
  }

  template <class In>
  static constexpr auto output(In in) {
    return first_error_or(after_sink{}, check_partitions<In>(), written(in),
                          std::conditional_t<writes_other_columns<Scheme>, accepted,
                                             check_no_other_columns<decltype(written(in))>>{});
  }

  /// Writes each row under `name=value/` directories for these fields. The sink must be a
  /// directory.
  template <literal... Fields>
  [[nodiscard]] sink_stage<Tap, Scheme, fields<Fields...>> partitioned_by() const {
    return {{}, tap, scheme, suffix};
  }

  /// Ends the names of a directory's parts with this, as in `.csv`. `.gz` and `.zst` compress them.
  [[nodiscard]] sink_stage with_suffix(std::string ending) const {
    if (!ending.starts_with('.') || ending.find('/') != std::string::npos)
      fail("a suffix starts with a dot and has no slash, unlike {}", excerpt(ending));
    return {{}, tap, scheme, std::move(ending)};
  }

  [[nodiscard]] auto get_state() const { return std::tie(scheme, suffix); }

  [[nodiscard]] std::string name() const { return format_message("sink {}", get_tap_name(tap)); }

  Tap tap;
  Scheme scheme;
  std::string suffix{};
};

}  // namespace detail

/// A string or a path.
template <class T>
concept uri_like = std::constructible_from<std::string, T const&>;

/// Writes to a tap of your own.
template <sink_tap Tap, scheme_for_sink Scheme = detail::line_builder<>>
auto sink(Tap tap, Scheme const& scheme = {}) {
  return detail::sink_stage<Tap, detail::scheme_in<Scheme>>{
      {}, std::move(tap), detail::built(scheme)};
}

/// Writes to a file, to a directory of parts if the name ends in `/`, or to `-` for standard
/// output. Without a scheme, rows are tab-separated.
template <uri_like Uri, scheme_for_sink Scheme = detail::line_builder<>>
auto sink(Uri const& uri, Scheme const& scheme = {}, sink_mode mode = sink_mode::keep) {
  return sink(detail::uri_sink{std::string(uri), mode}, scheme);
}

template <uri_like Uri>
auto sink(Uri const& uri, sink_mode mode) {
  return sink(uri, text_line<>, mode);
}

// These only say what to write instead.
template <class Target>
  requires(!sink_tap<Target> && !uri_like<Target>)
detail::invalid_pipeline sink(Target const& /*target*/, auto const&... /*options*/) {
  detail::report_error<detail::diagnostic::not_a_sink<Target>>();
  return {};
}
inline void sink(detail::sink_without_arguments /*tag*/) {}

}  // namespace sluice
