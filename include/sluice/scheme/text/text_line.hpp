#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include <sluice/execution/run_context.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/csv/delimited_writer.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/scheme/text/framing.hpp>
#include <sluice/scheme/text/multi_line.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/text_scan.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/tap/tap.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

/// The options of `text_line`. Give them in this order.
struct line_options {
  std::string encoding{};   ///< A name that iconv knows. UTF-8 if not given.
  std::string null_text{};  ///< How null is written.
};

namespace detail {

namespace diagnostic {
template <class Names>
struct too_many_line_names : check_error {
  static constexpr std::string get_message() {
    return "as a source, text_line takes the line's name, or the offset's and the line's. For "
           "columns, use delimited<...> or split<...>.";
  }
};
}  // namespace diagnostic

using offset_and_line = schema<field<"offset", std::int64_t>, "line">;

template <literal... Names>
constexpr auto name_line_fields() {
  if constexpr (sizeof...(Names) == 0) {
    return offset_and_line{};
  } else if constexpr (sizeof...(Names) == 1) {
    return columns<column<Names, std::string_view>...>{};
  } else if constexpr (sizeof...(Names) == 2) {
    return check_distinct(renamed<offset_and_line, fields<Names...>>{});
  } else {
    return diagnostic::too_many_line_names<fields<Names...>>{};
  }
}

template <literal... Names>
using line_fields = decltype(name_line_fields<Names...>());

/// Stands for the test of a record's first line, where every line is a record.
struct every_line {};

template <class Fields, class Live, class Test>
struct line_parser {
  Test is_first_line;

  [[nodiscard]] auto framing() const {
    if constexpr (std::is_same_v<Test, every_line>) {
      return line_framing{};
    } else {
      return multi_line_framing<Test>{is_first_line};
    }
  }

  template <class Push>
  void read(record_loop& records, auto const& /*framing*/, Push& push) {
    text_morsel const& morsel = records.morsel();
    auto const consume = [&](char const* start,
                             std::string_view line) __attribute__((always_inline)) {
      if constexpr (Fields::size == 1) {
        push(project(Live{}, row_of<Fields>{std::in_place, line}));
      } else {
        auto const offset = static_cast<std::int64_t>(morsel.offset) + (start - morsel.text.data());
        push(project(Live{}, row_of<Fields>{std::in_place, offset, line}));
      }
    };
    if constexpr (std::is_same_v<Test, every_line>) {
      records.for_each([&](record const& current) __attribute__((always_inline)) {
        consume(current.line().data(), current.line());
      });
    } else {
      for_each_multi_line(records, is_first_line, consume);
    }
  }
};

/// A row of one field is a line of text, and is written as it is.
template <class Column>
struct line_writer {
  std::string null_text;

  void operator()(row<Column> const& values, text_buffer& out) const {
    if (auto const& value = values.template get<0>(); is_null(value)) {
      out.append(null_text);
    } else {
      value_traits<plain_t<typename Column::type>>::print(plain(value), out);
    }
    out.push_back('\n');
  }
};

template <class Test, literal... Names>
struct line_scheme {
  line_options options{};
  Test is_first_line{};

  /// Keeps lines together as one record, from each line for which `test(line)` is true.
  template <std::predicate<std::string_view> Other>
  [[nodiscard]] line_scheme<Other, Names...> starting_where(Other test) const {
    return {options, std::move(test)};
  }

  [[nodiscard]] auto get_state() const {
    return std::tie(options.encoding, options.null_text, is_first_line);
  }

  static constexpr auto read_schema() { return line_fields<Names...>{}; }

  template <class Live>
  auto feed(std::vector<input> const& inputs, run_context& run) const {
    return text_scan(inputs, options.encoding,
                     line_parser<line_fields<Names...>, Live, Test>{is_first_line}, run);
  }

  template <class In>
  static constexpr auto write_schema(In /*in*/) {
    return check_written<In, fields<Names...>>();
  }

  template <class Schema>
  [[nodiscard]] auto writer() const {
    if constexpr (Schema::size == 1) {
      return line_writer<column_at<Schema, 0>>{options.null_text};
    } else {
      return delimited_writer<Schema>(options.null_text);
    }
  }

  static constexpr bool writes_other_columns = true;

  template <class Schema>
  [[nodiscard]] layout_writer<Schema> writer(output_layout const& layout) const {
    return {layout, {.null_text = options.null_text}, "\t", {}, false};
  }

  template <class Schema>
  [[nodiscard]] text_format format(auto const&... /*layout*/) const {
    return {.encoding = options.encoding};
  }
};

template <literal... Names>
using text_line_scheme = line_scheme<every_line, Names...>;

template <literal... Names>
struct line_builder {
  text_line_scheme<Names...> operator()(line_options options = {}) const {
    return {std::move(options)};
  }

  template <std::predicate<std::string_view> Test>
  [[nodiscard]] auto starting_where(Test test) const {
    return (*this)().starting_where(std::move(test));
  }
};

}  // namespace detail

/// Lines of text. As a source, `text_line<>` gives `offset` and `line`, `text_line<"name">` just
/// the line, and two names rename both. As a sink it writes these fields, or all, joined by tabs.
template <literal... Names>
inline constexpr detail::line_builder<Names...> text_line{};

}  // namespace sluice
