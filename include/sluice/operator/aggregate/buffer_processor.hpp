#pragma once

#include <span>
#include <utility>

#include <boost/hana/drop_front.hpp>

#include <sluice/exchange/group_slice.hpp>
#include <sluice/exchange/key_codec.hpp>
#include <sluice/exchange/records.hpp>
#include <sluice/execution/spill_vector.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operation/binding.hpp>
#include <sluice/operation/concepts.hpp>
#include <sluice/operation/prepared.hpp>
#include <sluice/operator/aggregate/group_view.hpp>
#include <sluice/operator/streaming.hpp>
#include <sluice/pipe/buffer_chain.hpp>
#include <sluice/pipe/group_by.hpp>
#include <sluice/schema/results.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/value/erased_row.hpp>

namespace sluice::detail {

/// The `emit` of a buffer. It calls `send` with the stored fields of the input row, and the
/// results.
template <class Op, class Results, class Layout, class Send>
struct buffer_emitter {
  arena* text;
  bool keeps_text;
  Send* send;

  [[gnu::always_inline]] void operator()(group_row<Layout> const& input,
                                         auto const&... values) const
    requires(!keys_and_results_only<Op>)
  {
    send_row(Layout::stored(input), values...);
  }

  [[gnu::always_inline]] void operator()(auto const&... values) const {
    if constexpr (keys_and_results_only<Op>) {
      send_row(row<>{}, values...);
    } else {
      untraced_report<
          in_stage<diagnostic::wrong_number_of_results<Results, decltype(values)...>, Op>>{};
    }
  }

  [[gnu::always_inline]] void send_row(auto const& stored, auto const&... values) const {
    if (any_text<Results> && !keeps_text) text->clear();
    (*send)(stored, make_emitted_row<Op>(Results{}, *text, stored, values...));
  }
};

/// One worker's copy of one buffer.
template <class In, class Order, class Spec>
class running_buffer {
  using bound = binding<Spec, In>;
  using op = typename bound::type;

 public:
  running_buffer(typename bound::declared const& declared, worker_context& context)
      : op_(bound::make(declared), context) {}

  /// Whether the buffer can `summarize(group)` and then `operate(group, emit, carry)` on each slice
  /// of a group.
  static constexpr bool has_carry = requires { typename op::slice_summary; };

  /// If it `keeps_text`, that of all the group's results lasts until the next group. Given a
  /// `slice`, the records are only those of that.
  template <class Keys, class Record, class Send>
  [[gnu::always_inline]] void operate(Keys const& keys, std::span<Record const> records,
                                      bool keeps_text, Send send, auto const&... slice) {
    using layout = group_layout<Record, Keys, typename bound::arguments,
                                typename bound::declared::arguments, key_codec<In, Order>>;
    if (records.empty() && sizeof...(slice) == 0) return;
    text_.clear();
    buffer_emitter<op, typename bound::results, layout, Send> const emit{&text_, keeps_text, &send};
    if constexpr (requires { op_->operate(group_view<layout>{}, emit); }) {
      group_view<layout> const group(records, keys);
      op_->operate(group, emit, slice.exchange(summarize(group, slice))...);
    } else {
      report_error<diagnostic::neither_aggregator_nor_buffer<op>>();
    }
  }

  void finish() { op_.finish(); }

 private:
  auto summarize(auto group, group_slice const& slice) {
    return slice.count == 1 ? typename op::slice_summary{} : op_->summarize(group);
  }

  prepared<op> op_;
  arena text_;
};

/// Runs a chain of buffers on each group. The output of one is the group of the next.
template <class In, class Live, class Order, class Spec, class... Later>
class buffer_processor {
  using bound = binding<Spec, In>;
  using out = concat<In, typename bound::results>;
  using rest = buffer_processor<out, Live, Order, Later...>;
  using intermediate_row =
      stored_row<only<out, typename rest::reads, typename Order::names>, false>;

 public:
  using settings = hana::tuple<typename bound::declared, operation_in<Later>...>;
  using reads = only<In, typename rest::reads, typename bound::arguments>;
  static constexpr bool ignores_order = false;

  buffer_processor(settings const& declared, worker_context& context)
      : buffer_(hana::at_c<0>(declared), context),
        result_(context),
        rest_(hana::drop_front(declared), context) {}

  template <class Keys, class Record, class Push>
  void operator()(Keys const& keys, std::span<Record const> records, Push& push) {
    result_.clear();
    buffer_.operate(keys, records, true, [&](auto const& stored, auto const& results) {
      result_.push_back({project(typename intermediate_row::schema{}, results, stored, keys), {}});
    });
    rest_(keys, std::span<intermediate_row const>(result_.begin(), result_.size()), push);
  }

  void finish() {
    buffer_.finish();
    rest_.finish();
  }

 private:
  running_buffer<In, Order, Spec> buffer_;
  spill_vector<intermediate_row> result_;
  rest rest_;
};

/// A row stage between two buffers.
template <class In, class Live, class Order, class Stage, class Next, class... Later>
class buffer_processor<In, Live, Order, grouped_stage<Stage>, Next, Later...> {
  using out = decltype(Stage::output(In{}));
  using rest = buffer_processor<out, Live, Order, Next, Later...>;
  using kept = only<out, typename rest::reads, typename Order::names>;
  using kernel_type = kernel<Stage, In, kept>;
  using intermediate_row = stored_row<kept, false>;

 public:
  using settings = hana::tuple<grouped_stage<Stage>, operation_in<Next>, operation_in<Later>...>;
  using reads = typename Stage::template input<In, kept>;

  buffer_processor(settings declared, worker_context& context)
      : declared_(std::move(declared)),
        context_(context),
        kernel_(hana::at_c<0>(declared_).stage, context),
        result_(context),
        rest_(hana::drop_front(declared_), context) {}

  template <class Keys, class Record, class Push>
  void operator()(Keys const& keys, std::span<Record const> records, Push& push) {
    result_.clear();
    text_.clear();
    for (Record const& record : records) {
      auto const values = project(reads{}, record.values, keys);
      kernel_(project(only<pick<In, typename kernel_type::reads>, reads>{}, values),
              [&](auto const& computed) {
                result_.push_back({project(kept{}, materialize(computed, text_), values), {}});
              });
      if (context_.error_slot.any()) [[unlikely]] {
        context_.handle_row_error("within a grouping", erase_row(values), 0);
      }
    }
    rest_(keys, std::span<intermediate_row const>(result_.begin(), result_.size()), push);
  }

  void finish() {
    kernel_.finish();
    rest_.finish();
  }

 private:
  settings declared_;  ///< A kernel may refer to its stage.
  worker_context& context_;
  kernel_type kernel_;
  spill_vector<intermediate_row> result_;
  arena text_;
  rest rest_;
};

template <class In, class Live, class Order, class Spec>
class buffer_processor<In, Live, Order, Spec> {
  using bound = binding<Spec, In>;

 public:
  using settings = hana::tuple<typename bound::declared>;
  using reads = only<In, without<Live, typename bound::results>, typename bound::arguments>;
  static constexpr bool ignores_order = false;
  static constexpr bool has_carry = running_buffer<In, Order, Spec>::has_carry;

  buffer_processor(settings const& declared, worker_context& context)
      : buffer_(hana::at_c<0>(declared), context) {}

  template <class Keys, class Record, class Push>
  void operator()(Keys const& keys, std::span<Record const> records, Push& push,
                  auto const&... slice) {
    auto const send = [&](auto const& stored, auto const& results) __attribute__((always_inline)) {
      push(project(Live{}, results, stored, keys));
    };
    buffer_.operate(keys, records, false, send, slice...);
  }

  void finish() { buffer_.finish(); }

 private:
  running_buffer<In, Order, Spec> buffer_;
};

}  // namespace sluice::detail
