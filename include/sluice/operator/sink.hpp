#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <utility>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/scheme/output_layout.hpp>
#include <sluice/scheme/scheme.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/tap/any_sink_tap.hpp>
#include <sluice/value/erased_row.hpp>

namespace sluice::detail {

class file_sink;

/// Takes a sink's rows instead of its tap, in order and from one worker.
class row_receiver {
 public:
  virtual void receive(erased_row fields, worker_context& context) = 0;

 protected:
  ~row_receiver() = default;
};

/// One worker's formatted rows, on their way to a `file_sink`.
class sink_writer {
 public:
  sink_writer(file_sink& sink, worker_context& context);
  sink_writer(sink_writer const&) = delete;
  sink_writer& operator=(sink_writer const&) = delete;
  ~sink_writer();

  /// Moves the row in `text` to the partition of these `fields`. Returns whether to `flush`.
  bool move_to_partition(erased_row fields);

  /// Called after each row once `text` has more than `max_bytes`.
  void flush(erased_row last_row);
  void end_morsel();
  void finish();

  text_buffer text;
  std::size_t max_bytes;
  row_counter counter;

 private:
  struct state;
  std::unique_ptr<state> state_;
};

output_layout const& get_layout(file_sink const& sink);

template <class Written, class Scheme>
auto make_writer(Scheme const& scheme, [[maybe_unused]] file_sink const& sink) {
  if constexpr (has_other_columns<Written>) {
    return scheme.template writer<Written>(get_layout(sink));
  } else {
    return scheme.template writer<Written>();
  }
}

/// Formats the `Written` fields of rows of `In` with `Scheme`. Workers do that in parallel, and
/// their text reaches the tap in order.
template <class Scheme, class In, class Written, class Partitions>
struct sink_operator {
  using input = only<In, Written, Partitions>;
  /// The fields in the files, and then those that are only in the directories' names.
  using output_fields = concat<Written, without<pick<In, Partitions>, Written>>;

  class local_state {
   public:
    static constexpr input_mode mode = input_mode::rows;

    local_state(sink_operator const& global, worker_context& context)
        : format_row_(make_writer<Written>(*global.scheme, *global.sink)),
          writer_(*global.sink, context) {}

    void begin_morsel(morsel_id /*morsel*/) {}

    [[gnu::always_inline]] void operator()(row_of<input> const& values) {
      format_row_(project(Written{}, values), writer_.text);
      writer_.counter.add();
      if (Partitions::size == 0 ? writer_.text.size() > writer_.max_bytes
                                : move_to_partition(values)) [[unlikely]] {
        flush(project(output_fields{}, values));
      }
    }

    void end_morsel() { writer_.end_morsel(); }
    void finish() { writer_.finish(); }

   private:
    bool move_to_partition(row_of<input> const& values) {
      return writer_.move_to_partition(erase_row(project(pick<In, Partitions>{}, values)));
    }

    [[gnu::noinline, gnu::cold]] void flush(row_of<output_fields> last_row) {
      writer_.flush(erase_row(last_row));
    }

    decltype(make_writer<Written>(std::declval<Scheme const&>(),
                                  std::declval<file_sink const&>())) format_row_;
    sink_writer writer_;
  };

  file_sink* sink;
  Scheme const* scheme;
};

/// The planner's description of a sink. It refers to the stage.
struct sink_description {
  any_sink_tap tap;
  std::string_view suffix;
  std::span<std::string_view const> partition_fields;
  std::span<std::string_view const> written_fields;
  bool writes_all_fields;  ///< Its scheme does not choose them.
  void const* scheme;
  text_format (*get_format)(void const* scheme, output_layout const& layout);
};

}  // namespace sluice::detail
