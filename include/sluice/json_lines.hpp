#pragma once

// The scheme for a JSON object on each line, or in each element of one array. It needs simdjson:
// link `-lsimdjson`, or `sluice::json_lines` in CMake.

#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <sluice/execution/run_context.hpp>
#include <sluice/operation/aggregate/nest.hpp>
#include <sluice/operator/unnest.hpp>
#include <sluice/pipe/unnest.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/field_options.hpp>
#include <sluice/scheme/json/json_parser.hpp>
#include <sluice/scheme/json/json_writer.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/scheme/text/text_scan.hpp>
#include <sluice/sluice.hpp>
#include <sluice/support/toolchain.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice {

struct json_options {
  std::string encoding{};  ///< A name that iconv knows. UTF-8 if not given.
  /// A sink writes a name such as `user.id` as a path, and not as one key.
  bool nested = false;
};

namespace detail {

template <class Declared>
struct json_scheme : format_setter<Declared>, column_binder<Declared> {
  json_options options{};
  field_formats formats{};

  [[nodiscard]] auto get_state() const {
    return std::tie(options.encoding, options.nested, formats);
  }

  static constexpr auto read_schema() { return check_declared<json_scheme>(Declared{}); }

  template <class Live>
  auto feed(std::vector<input> const& inputs, run_context& run) const {
    return text_scan(inputs, options.encoding, json_parser<Live>(formats), run);
  }

  template <class In>
  static constexpr auto write_schema(In /*in*/) {
    return check_written<In, typename Declared::field_names>();
  }

  static constexpr bool writes_other_columns = true;

  template <class Schema>
  [[nodiscard]] json_writer<Schema> writer(output_layout const& layout) const {
    return {layout, options.nested};
  }

  template <class Schema>
  [[nodiscard]] json_writer<Schema> writer() const {
    return writer<Schema>(make_plain_layout(formats.get_column_names(Schema::names)));
  }

  template <class Schema>
  [[nodiscard]] text_format format(auto const&... layout) const {
    static_cast<void>(writer<Schema>(layout...));  // To reject conflicting keys before any work.
    return {.encoding = options.encoding};
  }
};

template <class Declared>
struct json_builder : format_setter<Declared>, column_binder<Declared> {
  json_scheme<Declared> operator()(json_options options = {}) const {
    return {{}, {}, std::move(options)};
  }
};

}  // namespace detail

/// As a source, it finds these fields by key, or by a path such as `user.id`. An optional one that
/// is missing is null. As a sink, it writes these fields, or all if none are given.
template <detail::field_spec... Fields>
inline constexpr detail::json_builder<schema<Fields...>> json_lines{};

}  // namespace sluice
