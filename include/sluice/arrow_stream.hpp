#pragma once

#include <cerrno>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <sluice/scheme/arrow_stream/batch_queue.hpp>
#include <sluice/scheme/arrow_stream/export.hpp>
#include <sluice/sluice.hpp>

// Rows from and to other libraries in the same process, through Apache Arrow's C stream interface.
// It needs no library.
namespace sluice {

namespace detail {

struct arrow_tap {
  static std::string name() { return "the Arrow stream"; }
  static std::vector<input> inputs() {
    return {{.name = name(), .open = {}, .is_once_only = true}};
  }
};

template <class Declared>
struct arrow_scheme {
  static constexpr auto read_schema() { return check_declared<arrow_scheme>(Declared{}); }

  template <class Live>
  auto feed(std::vector<input> const& inputs, run_context& run) const {
    return columnar_scan<batch_queue, Declared, Live>(std::in_place, inputs.at(0), stream,
                                                      list_column_fields(Declared{}, {}),
                                                      run.get_morsel_rows());
  }

  std::shared_ptr<imported_stream> stream;
};

struct exported_stream : closing_channel {
  static exported_stream& get(ArrowArrayStream* stream) {
    return *static_cast<exported_stream*>(stream->private_data);
  }

  /// Turns an exception of `work` into the error number that the interface expects.
  int run_guarded(function_ref<void()> work) {
    try {
      work();
      return 0;
    } catch (std::exception const& failure) {
      last_error = failure.what();
      return EIO;
    }
  }

  static ArrowArrayStream hand_over(std::unique_ptr<exported_stream> state) {
    return {[](ArrowArrayStream* stream, ArrowSchema* result) {
              return get(stream).run_guarded([&] { export_schema(get(stream).fields, *result); });
            },
            [](ArrowArrayStream* stream, ArrowArray* result) {
              return get(stream).run_guarded([&] {
                *result = {};
                row_channel::block const rows = get(stream).channel.read();
                if (rows.row_count != 0)
                  export_batch(get(stream).fields, rows.bytes, rows.row_count, *result);
              });
            },
            [](ArrowArrayStream* stream) { return get(stream).last_error.c_str(); },
            [](ArrowArrayStream* stream) {
              delete &get(stream);
              stream->release = nullptr;
            },
            state.release()};
  }

  std::vector<column_field> fields;
  std::string last_error;
};

}  // namespace detail

/// A source of these columns of `stream`, by name. It moves the stream in, and can run once.
template <detail::field_spec... Fields>
auto from_arrow(ArrowArrayStream* stream) {
  if (stream == nullptr || stream->release == nullptr)
    detail::fail("from_arrow: stream is null or has been released");
  auto const imported = std::make_shared<detail::imported_stream>();
  imported->value = *stream;
  stream->release = nullptr;
  return source(detail::arrow_tap{}, detail::arrow_scheme<schema<Fields...>>{imported});
}

/// The rows of a pipe as record batches, in order and in bounded memory. The flow starts when the
/// first is requested. The caller or its consumer must release the stream.
template <pipe_part Pipe>
ArrowArrayStream to_arrow([[maybe_unused]] Pipe const& pipe,
                          [[maybe_unused]] run_options const& options = {}) {
  using schema = detail::result_schema<void, Pipe>;
  if constexpr (detail::is_schema<schema>) {
    auto state = std::make_unique<detail::exported_stream>();
    state->fields = detail::list_column_fields(schema{}, {});
    state->channel.set_flow(
        detail::plan_results<schema, detail::record_serializer>(pipe, state->channel), options);
    return detail::exported_stream::hand_over(std::move(state));
  } else {
    detail::report_error<schema>();
    return {};
  }
}

}  // namespace sluice
