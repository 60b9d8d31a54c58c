#pragma once

// The scheme for Apache Parquet. It needs Apache Arrow: link `sluice::parquet` in CMake, or else
// compile sluice/scheme/parquet/arrow.cpp with the job and link `-lparquet -larrow`.

#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <sluice/execution/run_context.hpp>
#include <sluice/schema/field.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/columnar/columnar_scan.hpp>
#include <sluice/scheme/columnar/values.hpp>
#include <sluice/scheme/field_options.hpp>
#include <sluice/scheme/parquet/columns.hpp>
#include <sluice/scheme/parquet/row_group_queue.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/sluice.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/toolchain.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice {

namespace detail {

template <class Declared>
struct parquet_scheme : column_binder<Declared> {
  parquet_options options{};
  field_formats formats{};

  [[nodiscard]] auto get_state() const {
    return std::tie(options.compression, options.nanosecond_types, formats);
  }

  static constexpr bool selects_rows = true;

  static constexpr auto read_schema() { return check_declared<parquet_scheme>(Declared{}); }

  template <class Live>
  auto feed(std::vector<input> const& inputs, run_context& run) const {
    return columnar_scan<row_group_queue, Declared, Live>(
        std::in_place, inputs, list_column_fields(Declared{}, formats), run.options());
  }

  template <class In>
  static constexpr auto write_schema(In /*in*/) {
    return check_written<In, typename Declared::field_names>();
  }

  template <class Schema>
  [[nodiscard]] auto writer() const {
    return [](row_of<Schema> const& values, text_buffer& out) {
      record_serializer::write(values, out);
    };
  }

  template <class Schema>
  [[nodiscard]] text_format format() const {
    auto const start = [scheme = *this] {
      return start_parquet(list_column_fields(Schema{}, scheme.formats), scheme.options);
    };
    start();  // To reject a wrong option before any work.
    return {.builder = start};
  }
};

template <class Declared>
struct parquet_builder : column_binder<Declared> {
  parquet_scheme<Declared> operator()(parquet_options options = {}) const {
    return {{}, std::move(options)};
  }
};

}  // namespace detail

/// As a source, it binds these fields to columns by name, or by a path such as `user.id`. As a
/// sink, it writes these fields, or all if none are given.
template <detail::field_spec... Fields>
inline constexpr detail::parquet_builder<schema<Fields...>> parquet{};

}  // namespace sluice
