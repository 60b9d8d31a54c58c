#pragma once

#include <concepts>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <sluice/execution/run_context.hpp>
#include <sluice/execution/run_report.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/diagnostics.hpp>
#include <sluice/schema/results.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/scheme/text/framing.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/text_scan.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice {

/// A format of your own with a record on each line. It declares `using results = schema<…>`, and
/// has `read(line, emit)` to be a source, `write(row, text_buffer&)` to be a sink, or both. Each
/// worker has its own copy.
template <class Format>
concept line_format =
    std::copy_constructible<Format> && detail::is_schema<typename Format::results>;

namespace detail {

template <class Format, class Live>
struct format_parser {
  Format format;

  static line_framing framing() { return {}; }

  template <class Push>
  void read(record_loop& records, line_framing const& /*framing*/, Push& push) {
    worker_context& context = records.context();
    records.for_each([&](record const& current) {
      row<column<"line", std::string_view>> const line{std::in_place, current.line()};
      bool is_skipped = true;
      guard_emitting(context.error_slot, [&](auto guard) {
        format.read(current.line(), [&](auto const&... values) {
          is_skipped = false;
          records.scratch().clear();
          auto const result = make_emitted_row<Format>(typename Format::results{},
                                                       records.scratch(), line, values...);
          guard([&] { push(project(Live{}, result)); });
        });
      });
      if (is_skipped && !context.error_slot.any())
        context.counts.count_skipped(skip_reason::line_format);
    });
  }
};

template <class Format>
struct format_scheme {
  Format own;
  std::string encoding;

  [[nodiscard]] auto get_state() const { return std::tie(own, encoding); }

  static constexpr auto read_schema() { return check_distinct(typename Format::results{}); }

  template <class Live>
  auto feed(std::vector<input> const& inputs, run_context& run) const {
    return text_scan(inputs, encoding, format_parser<Format, Live>{own}, run);
  }

  template <class In>
  static constexpr auto write_schema(In /*in*/) {
    using names = typename Format::results::field_names;
    if constexpr (constexpr auto known = check_known<In>(names{}); is_error(known)) {
      return known;
    } else {
      return pick<In, names>{};
    }
  }

  template <class Schema>
  [[nodiscard]] auto writer() const {
    return [copy = own](row_of<Schema> const& values, text_buffer& out) mutable {
      copy.write(values, out);
      out.push_back('\n');
    };
  }

  template <class Schema>
  [[nodiscard]] text_format format() const {
    return {.encoding = encoding};
  }
};

}  // namespace detail

/// Makes a scheme of a `line_format`. It gets the line ends, encodings, compression, parallel
/// reading and error locations of the built-in ones.
template <line_format Format>
detail::format_scheme<Format> by_line(Format format, std::string encoding = {}) {
  return {std::move(format), std::move(encoding)};
}

}  // namespace sluice
