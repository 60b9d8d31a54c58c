#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/exchange/byte_run_types.hpp>
#include <sluice/exchange/byte_runs.hpp>
#include <sluice/exchange/group_scan.hpp>
#include <sluice/exchange/run_store.hpp>
#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/execution/row_error_handlers.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/operator/serialized_rows.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/serialization.hpp>

namespace sluice::detail {

/// A pipeline breaker that changes nothing: it holds serialized rows and row errors, within the
/// memory budget, and then gives them out in input order.
///
/// A record's key is its morsel's sequence number, and its order is a row number. Its bytes are a
/// count and that many rows, or `error_mark` and an error.
class row_spool final : public byte_sink {
 public:
  /// Rows are stored in blocks of about this size.
  static constexpr std::size_t block_bytes = 4096;
  static constexpr std::size_t typical_block_rows = 64;

  /// One worker's records.
  class writer : public error_deferrer {
   public:
    writer(row_spool& spool, worker_context& context)
        : spool_(spool), output_(spool.store_, byte_key_kind::word, context) {}

    /// Starts a record, whose rows are then appended to the result.
    text_buffer& begin_record(std::uint64_t row_count) {
      write_value(row_count, output_.buffer);
      return output_.buffer;
    }

    void end_record(std::uint64_t sequence_number, std::uint64_t row_number) {
      output_.append(sequence_number, row_number);
    }

    /// Adds a record of the `row_count` rows in `rows`, and clears both.
    void add_block(text_buffer& rows, std::uint64_t& row_count, std::uint64_t sequence_number) {
      if (row_count == 0) return;
      begin_record(std::exchange(row_count, 0)).append(rows.view());
      end_record(sequence_number, next_row_number++);
      rows.clear();
    }

    /// An error takes the number `next_row_number`.
    void defer(morsel_id morsel, trapped_record const& record, row_error const& cause) override {
      if (cause.is_fatal()) spool_.keep_if_first(morsel, cause);
      write_row(row_of<stored_error>{std::in_place, record.origin, record.line, cause.get_reason(),
                                     record.record, cause.is_fatal()},
                begin_record(error_mark));
      end_record(morsel.get_sequence_number(), next_row_number++);
    }

    /// Spills now if it must, where records are large.
    void enforce_budget() { output_.end_morsel(); }

    void finish() {
      output_.end_morsel();
      output_.finish();
    }

    std::uint64_t next_row_number = 0;

   private:
    row_spool& spool_;
    byte_run_writer output_;
  };

  /// Gives out the records of one morsel of the input.
  class replayer {
   public:
    using settings = row_spool;
    static constexpr char const* origin = "after a join or a merge";
    static constexpr bool has_user_keys = false;

    replayer(row_spool const& spool, worker_context& context)
        : spool_(spool), context_(context), merger_(context) {}

    void operator()(row_of<word_exchange::keys> const& /*keys*/,
                    row_emitter<block_forwarder::local_state> const& emit, byte_segments segments) {
      for (byte_record const& record : merger_.merge(segments)) {
        std::string_view const bytes = value_of<"bytes">(record.values);
        char const* cursor = bytes.data();
        if (auto const row_count = read_value<std::uint64_t>(cursor); row_count != error_mark) {
          emit(row_of<block_forwarder::input>{std::in_place, bytes.substr(sizeof row_count),
                                              row_count});
        } else {
          raise_error(read_row(stored_error{}, cursor));
        }
      }
    }

    void finish() {}

   private:
    template <class Error>
    void raise_error(Error const& stored) {
      auto const& [location, line, reason, record, is_fatal] = stored;
      context_.error_slot.set_reason(std::string(reason));
      // Where this process met the error, the original still has the user's exception.
      if (is_fatal && spool_.first_fatal_error_.any())
        context_.error_slot = spool_.first_fatal_error_;
      if (is_fatal) context_.error_slot.set_fatal();
      context_.handle_row_error({std::string(location), line, {}, std::string(record)});
    }

    row_spool const& spool_;
    worker_context& context_;
    byte_merger merger_;
  };

  using scan =
      fused_group_scan<word_exchange::codec, replayer, block_forwarder, word_exchange::sink::run>;

  /// `node` counts the rows that come through `make_sink_state`.
  row_spool(operator_node& node, run_store& store, std::unique_ptr<byte_consumer> consumer)
      : node_(node), store_(store), consumer_(std::move(consumer)) {}

  [[nodiscard]] run_store& get_store() const { return store_; }
  [[nodiscard]] byte_consumer const& get_consumer() const { return *consumer_; }

  std::unique_ptr<byte_sink_state> make_sink_state(worker_context& context) override {
    return make_as<byte_sink_state, sink_state>(*this, context);
  }

 private:
  static constexpr std::uint64_t error_mark = UINT64_MAX;
  using stored_error =
      schema<"origin", field<"line", std::uint64_t>, "reason", "record", field<"is_fatal", bool>>;

  class sink_state final : public byte_sink_state {
   public:
    sink_state(row_spool& spool, worker_context& context)
        : byte_sink_state(std::min(block_bytes, context.run.options().piece_bytes)),
          writer_(spool, context),
          counter_(spool.node_) {}

    void begin_morsel(morsel_id morsel) override {
      sequence_number_ = morsel.get_sequence_number();
    }
    void flush() override {
      counter_.add(row_count);
      writer_.add_block(buffer, row_count, sequence_number_);
    }
    void end_morsel() override { flush(); }
    void finish() override { writer_.finish(); }

   private:
    writer writer_;
    row_counter counter_;
    std::uint64_t sequence_number_ = 0;
  };

  void keep_if_first(morsel_id morsel, row_error const& cause) {
    std::scoped_lock const lock(mutex_);
    if (morsel.get_sequence_number() >= first_fatal_point_) return;
    first_fatal_point_ = morsel.get_sequence_number();
    first_fatal_error_ = cause;
  }

  operator_node& node_;
  run_store& store_;
  std::unique_ptr<byte_consumer> consumer_;
  std::mutex mutex_;
  std::uint64_t first_fatal_point_ = UINT64_MAX;
  row_error first_fatal_error_;
};

}  // namespace sluice::detail
