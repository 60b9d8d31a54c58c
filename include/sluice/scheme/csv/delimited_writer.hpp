#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/csv/dialect.hpp>
#include <sluice/scheme/csv/field_writer.hpp>
#include <sluice/scheme/csv/line_composer.hpp>
#include <sluice/scheme/field_formats.hpp>
#include <sluice/scheme/output_layout.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/traits.hpp>

namespace sluice::detail {

/// What writing needs to know of a field's type.
struct written_kind {
  bool is_nullable;
  std::string_view alphabet;  ///< Empty if it may print anything.

  template <class T>
  static constexpr written_kind of() {
    if constexpr (requires { value_traits<plain_t<T>>::alphabet; }) {
      return {detail::is_nullable<T>, value_traits<plain_t<T>>::alphabet};
    } else {
      return {detail::is_nullable<T>, {}};
    }
  }
};

/// The writer of one field, with whether a value that is not text might need more than printing.
struct typed_field_writer {
  field_writer writer;
  bool may_need_escaping;

  template <class T>
  [[gnu::always_inline]] void write(T const& value, text_buffer& out) {
    if (is_null(value)) {
      writer.write_null(out);
    } else if constexpr (is_text<T>) {
      writer.write_text(plain(value), out);
    } else {
      std::size_t const start = out.size();
      value_traits<plain_t<T>>::print(plain(value), out);
      if (may_need_escaping) writer.rewrite_escaped(start, number_value<plain_t<T>>, out);
    }
  }

  template <class T>
  [[gnu::noinline]] void write_out_of_line(T value, line_composer const& lines, text_buffer& out) {
    lines.write_separator(out);
    write(value, out);
  }
};

/// All of a writer that does not depend on its fields' types.
struct writer_state {
  explicit writer_state(line_composer composer);
  writer_state(writer_state const& other);
  ~writer_state();

  line_composer lines;
  std::vector<typed_field_writer> fields{};
};

writer_state make_writer_state(std::span<std::string_view const> names,
                               std::span<written_kind const> kinds, syntax const& rules,
                               dialect const& options, field_formats const& formats,
                               bool has_header);

writer_state make_tab_separated_state(std::span<std::string_view const> names,
                                      std::span<written_kind const> kinds,
                                      std::string const& null_text);

template <class Schema>
inline constexpr std::array<written_kind, 0> written_kinds{};
template <class... Columns>
inline constexpr std::array<written_kind, sizeof...(Columns)> written_kinds<columns<Columns...>>{
    written_kind::of<typename Columns::type>()...};

/// `kinds` are those of the written fields.
writer_state make_layout_state(output_layout const& layout, std::span<written_kind const> kinds,
                               dialect const& options, std::string_view default_separator,
                               field_formats const& formats, bool has_header);

/// Writes rows that have other columns as delimited lines. It refers to the layout.
template <class Schema>
class layout_writer {
 public:
  layout_writer(output_layout const& layout, dialect const& options,
                std::string_view default_separator, field_formats const& formats, bool has_header)
      : values_(layout),
        state_(make_layout_state(layout, written_kinds<Schema>, options, default_separator, formats,
                                 has_header)) {}

  [[nodiscard]] std::string const& header_line() const { return state_.lines.header_line(); }

  void operator()(row_of<Schema> const& values, text_buffer& out) {
    std::size_t const start = out.size();
    std::size_t first_field_end = start;
    values_.for_each(values,
                     [&](std::size_t column, auto const& value) __attribute__((always_inline)) {
                       if (column != 0) state_.lines.write_separator(out);
                       state_.fields[column].write(value, out);
                       if (column == 0) first_field_end = out.size();
                     });
    state_.lines.end_row(start, first_field_end, out);
  }

 private:
  column_values<Schema> values_;
  writer_state state_;
};

/// Writes rows as delimited lines.
template <class Schema, class Indices = std::make_index_sequence<Schema::size - 1>>
class delimited_writer;

template <class First, class... Others, std::size_t... I>
class delimited_writer<columns<First, Others...>, std::index_sequence<I...>> {
  using schema = columns<First, Others...>;

 public:
  delimited_writer(syntax const& rules, dialect const& options, field_formats const& formats,
                   bool has_header)
      : state_(make_writer_state(schema::names, written_kinds<schema>, rules, options, formats,
                                 has_header)) {}
  /// With tabs, and no header.
  explicit delimited_writer(std::string const& null_text)
      : state_(make_tab_separated_state(schema::names, written_kinds<schema>, null_text)) {}

  [[nodiscard]] std::string const& header_line() const { return state_.lines.header_line(); }

  [[gnu::always_inline]] void operator()(row<First, Others...> const& values, text_buffer& out) {
    std::size_t const start = out.size();
    line_composer const& lines = state_.lines;
    typed_field_writer* const fields = state_.fields.data();
    fields[0].write(values.template get<0>(), out);
    std::size_t const first_field_end = out.size();
    if constexpr (schema::size > max_inlined_fields) {
      (fields[I + 1].write_out_of_line(values.template get<I + 1>(), lines, out), ...);
    } else {
      ((lines.write_separator(out), fields[I + 1].write(values.template get<I + 1>(), out)), ...);
    }
    lines.end_row(start, first_field_end, out);
  }

 private:
  writer_state state_;
};

}  // namespace sluice::detail
