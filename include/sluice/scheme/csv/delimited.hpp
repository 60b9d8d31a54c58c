#pragma once

#include <cstdint>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include <sluice/execution/run_context.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/csv/delimited_writer.hpp>
#include <sluice/scheme/csv/dialect.hpp>
#include <sluice/scheme/csv/first_header.hpp>
#include <sluice/scheme/csv/table_framing.hpp>
#include <sluice/scheme/csv/table_parser.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/field_options.hpp>
#include <sluice/scheme/field_validator.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/scheme/text/text_scan.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/value/cell_format.hpp>

namespace sluice {

namespace detail {

enum class table_kind : std::uint8_t { delimited, csv, w3c_log };

/// A scheme with its options, and the formats of single fields.
template <class Declared, table_kind Kind>
class table_scheme : public column_binder<Declared> {
  static constexpr bool is_csv = Kind != table_kind::delimited;

 public:
  explicit table_scheme(dialect options = {})
      : options_(apply_defaults(std::move(options), Kind == table_kind::w3c_log ? "-" : "")),
        rules_(make_syntax(options_, is_csv ? "," : "\t")),
        formats{make_cell_format(options_)} {}

  /// Gives some fields a format of their own, in which the dialect's `null_text` is still null.
  template <literal... Fields>
  [[nodiscard]] table_scheme with(cell_format format) const {
    report_error<check_declared_fields<Declared, Fields...>>();
    if (!format.null_values.empty() && !options_.null_text.empty())
      format.null_values.push_back(options_.null_text);
    table_scheme changed = *this;
    changed.formats.template set<Fields...>(format);
    return changed;
  }

  [[nodiscard]] auto get_state() const { return std::tie(options_, formats); }

  static constexpr auto read_schema() {
    return unless_error(check_declared<table_scheme>(std::conditional_t<is_csv, named, Declared>{}),
                        check_distinct(Declared{}));
  }

  static constexpr bool selects_rows = true;

  /// `first_header` is the result of `read_columns`, if other columns are `Live`.
  template <class Live>
  auto feed(std::vector<input> const& inputs, run_context& run,
            std::span<source_column const> first_header = {}) const {
    return text_scan(inputs, options_.encoding,
                     table_parser<named, Live>(make_framing(first_header), formats), run);
  }

  /// The columns of the first input that has a header. It may replace an input that it has begun to
  /// consume.
  std::vector<source_column> read_columns(std::vector<input>& inputs,
                                          run_options const& options) const {
    return read_first_header(inputs, options_.encoding, make_framing({}), named::names, options);
  }

  template <class In>
    requires(Kind != table_kind::w3c_log)
  static constexpr auto write_schema(In /*in*/) {
    return check_written<In, typename Declared::field_names>();
  }

  template <class Schema>
  [[nodiscard]] delimited_writer<Schema> writer() const {
    return {rules_, options_, formats, has_header()};
  }

  static constexpr bool writes_other_columns = true;

  template <class Schema>
  [[nodiscard]] layout_writer<Schema> writer(output_layout const& layout) const {
    return {layout, options_, rules_.separator, formats, has_header()};
  }

  template <class Schema>
  [[nodiscard]] text_format format(auto const&... layout) const {
    return {writer<Schema>(layout...).header_line(), options_.encoding, options_.spreadsheet};
  }

 private:
  using named = without<Declared, fields<other_columns>>;

  [[nodiscard]] table_framing make_framing(std::span<source_column const> first_header) const {
    if (has_other_columns<Declared> && !(is_csv && has_header()))
      fail("other_columns needs a file with a header");
    return {
        make_table_policy(options_, is_csv, formats.get_column_names(named::names),
                          validators_of<named>, formats.make_readers(named::names), first_header),
        rules_};
  }

  [[nodiscard]] bool has_header() const { return options_.header.value_or(is_csv); }

  dialect options_;
  syntax rules_;

 public:
  field_formats formats;
};

template <class Declared, table_kind Kind>
struct table_builder : column_binder<Declared> {
  using scheme = table_scheme<Declared, Kind>;

  scheme operator()(dialect options = {}) const { return scheme(std::move(options)); }

  template <literal... Fields>
  [[nodiscard]] scheme with(cell_format const& format) const {
    report_error<check_declared_fields<Declared, Fields...>>();
    return scheme().template with<Fields...>(format);
  }
};

}  // namespace detail

/// Delimited text with a header. As a source it binds these fields by name in each file. As a sink
/// it writes them in this order, or all fields if none are given. `csv<…>({…})` takes a `dialect`.
template <detail::field_spec... Fields>
inline constexpr detail::table_builder<schema<Fields...>, detail::table_kind::csv> csv{};

/// Delimited text whose columns are these fields, by position.
template <detail::field_spec... Fields>
inline constexpr detail::table_builder<schema<Fields...>, detail::table_kind::delimited>
    delimited{};

/// A W3C extended log, as IIS and CloudFront write it. It is `csv`, which takes names from a
/// `#Fields:` line, with `-` as null. It is a source only.
template <detail::field_spec... Fields>
inline constexpr detail::table_builder<schema<Fields...>, detail::table_kind::w3c_log> w3c_log{};

}  // namespace sluice
