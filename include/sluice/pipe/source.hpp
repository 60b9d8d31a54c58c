#pragma once

#include <concepts>
#include <initializer_list>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <sluice/pipe/pipeline.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/partition.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/scheme/text/text_line.hpp>
#include <sluice/support/error.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/tap/uri_taps.hpp>
#include <sluice/value/cell_format.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

/// One URI in any form of string or path, or a list of them.
class uri_list {
 public:
  uri_list(std::string_view uri) : uris_{std::string(uri)} {}
  uri_list(std::convertible_to<std::string> auto const& uri) : uris_{std::string(uri)} {}
  uri_list(std::initializer_list<std::string> uris) : uris_(uris) {}
  template <std::convertible_to<std::string> Uri>
  uri_list(std::vector<Uri> const& uris) : uris_(uris.begin(), uris.end()) {}

  [[nodiscard]] std::vector<std::string> const& uris() const { return uris_; }

 private:
  std::vector<std::string> uris_;
};

namespace detail {

namespace diagnostic {
template <class Origin>
struct not_a_source : check_error {
  static constexpr std::string get_message() {
    return substitute(
        "source takes a file's name, a list of them or a tap, and not {}. For the elements of a "
        "range, write rows<\"a\", \"b\">(range).",
        {spell_type<Origin>()});
  }
};
}  // namespace diagnostic

/// `Partitions` and `FileName` are schemas of the fields that come from each file's path.
template <class Tap, class Scheme, class Partitions = columns<>, class FileName = columns<>>
struct source_stage : stage<source_stage<Tap, Scheme, Partitions, FileName>> {
  static constexpr bool is_source = true;
  using file_fields = concat<Partitions, FileName>;

  static constexpr auto output(before_source /*in*/) {
    if constexpr (constexpr auto own = Scheme::read_schema(); is_error(own)) {
      return own;
    } else {
      return unless_error(check_types<use::read>(Partitions{}),
                          check_distinct(concat<decltype(Scheme::read_schema()), file_fields>{}));
    }
  }

  /// Adds these fields from the `name=value` directories above each file. A `filter` on them alone
  /// keeps the files that it rules out from being opened.
  template <field_spec... Fields>
  [[nodiscard]] source_stage<Tap, Scheme, schema<Fields...>, FileName> partitioned_by() const {
    return {{}, tap, scheme};
  }

  /// The same for directories that hold bare values, as Cascading's `DelimitedPartition` writes
  /// them: `2024/05/part-0`, or `2024-05/part-0` with the `separator` `-`.
  template <field_spec... Fields>
  [[nodiscard]] source_stage<Tap, Scheme, schema<Fields...>, FileName> partitioned_by_position(
      symbol const& separator = '/') const {
    if (separator.view().empty()) fail("partitioned_by_position: separator must not be empty");
    partition_layout layout;
    layout.separator = separator.view();
    Tap partitioned = tap;
    if constexpr (std::same_as<Tap, uri_source>) {
      layout.source_uris = tap.uris;
      partitioned.value_depth = layout.is_nested() ? sizeof...(Fields) : 1;
    }
    return {{}, std::move(partitioned), scheme, layout};
  }

  /// Adds the name of each row's file as a text field.
  template <literal Name = "file">
  [[nodiscard]] source_stage<Tap, Scheme, Partitions, columns<column<Name, std::string_view>>>
  with_file_name() const {
    return {{}, tap, scheme, partitions};
  }

  [[nodiscard]] auto get_state() const { return std::tie(scheme, partitions.separator); }

  [[nodiscard]] std::string name() const { return format_message("source {}", get_tap_name(tap)); }

  Tap tap;
  Scheme scheme;
  partition_layout partitions{};
};

}  // namespace detail

/// The rows of a tap of your own.
template <source_tap Tap, scheme_for_source Scheme = detail::line_builder<>>
auto source(Tap tap, Scheme const& scheme = {}) {
  return detail::source_stage<Tap, detail::scheme_in<Scheme>>{
      {}, std::move(tap), detail::built(scheme)};
}

/// The rows of a file, a directory, a glob, `-` for standard input, or a list of these. Without a
/// scheme, they are lines of text, as the fields `offset` and `line`.
template <scheme_for_source Scheme = detail::line_builder<>>
auto source(uri_list const& locations, Scheme const& scheme = {}) {
  return source(detail::uri_source{locations.uris()}, scheme);
}

/// It only says what to write instead.
template <class Origin>
  requires(!source_tap<Origin> && !std::convertible_to<Origin const&, uri_list>)
detail::invalid_pipeline source(Origin const& /*origin*/, auto const&... /*options*/) {
  detail::report_error<detail::diagnostic::not_a_source<Origin>>();
  return {};
}

}  // namespace sluice
