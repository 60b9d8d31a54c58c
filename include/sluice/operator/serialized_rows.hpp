#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>

#include <sluice/execution/morsel.hpp>
#include <sluice/execution/operator.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/schema/schema.hpp>
#include <sluice/support/assert.hpp>
#include <sluice/support/make_as.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/serialization.hpp>

// Where a pipeline's types stop: a sink that serializes rows, and an operator that deserializes
// them. What lies between, such as a checkpoint, is compiled once for all row types.
namespace sluice::detail {

/// One worker's state in a sink of serialized rows.
class byte_sink_state {
 public:
  explicit byte_sink_state(std::size_t flush_threshold) : flush_bytes(flush_threshold) {
    buffer.prepare(1);
  }
  byte_sink_state(byte_sink_state const&) = delete;
  byte_sink_state& operator=(byte_sink_state const&) = delete;
  virtual ~byte_sink_state() = default;

  virtual void begin_morsel(morsel_id morsel) = 0;
  /// Called once `buffer` has `flush_bytes`.
  virtual void flush() = 0;
  virtual void end_morsel() = 0;
  virtual void finish() = 0;

  text_buffer buffer;
  std::uint64_t row_count = 0;  ///< In `buffer`.
  std::size_t flush_bytes;
};

class byte_sink {
 public:
  virtual std::unique_ptr<byte_sink_state> make_sink_state(worker_context& context) = 0;

 protected:
  ~byte_sink() = default;
};

struct row_serializer {
  template <class... Columns>
  [[gnu::always_inline]] static void write(row<Columns...> const& values, text_buffer& output) {
    static_assert(require_serializable(columns<Columns...>{}));
    write_row(values, output);
  }
};

template <class Schema, class Serializer = row_serializer>
struct serializing_sink {
  using input = Schema;

  class local_state {
   public:
    static constexpr input_mode mode = input_mode::rows;

    local_state(serializing_sink const& global, worker_context& context)
        : state_(global.target->make_sink_state(context)) {}

    void begin_morsel(morsel_id morsel) { state_->begin_morsel(morsel); }
    void operator()(row_of<Schema> const& values) {
      byte_sink_state& state = *state_;
      Serializer::write(values, state.buffer);
      ++state.row_count;
      if (state.buffer.size() >= state.flush_bytes) state.flush();
    }
    void end_morsel() { state_->end_morsel(); }
    void finish() { state_->finish(); }

   private:
    std::unique_ptr<byte_sink_state> state_;
  };

  byte_sink* target;
};

/// One worker's state in a consumer of serialized rows.
class byte_consumer_state {
 public:
  byte_consumer_state() = default;
  byte_consumer_state(byte_consumer_state const&) = delete;
  byte_consumer_state& operator=(byte_consumer_state const&) = delete;
  virtual ~byte_consumer_state() = default;

  virtual void begin_morsel(morsel_id morsel) = 0;
  /// `bytes` is padded. It handles the rows' errors.
  virtual void consume(std::string_view bytes, std::uint64_t row_count) = 0;
  virtual void end_morsel() = 0;
  virtual void finish() = 0;
};

class byte_consumer {
 public:
  byte_consumer() = default;
  byte_consumer(byte_consumer const&) = delete;
  byte_consumer& operator=(byte_consumer const&) = delete;
  virtual ~byte_consumer() = default;

  [[nodiscard]] virtual std::unique_ptr<byte_consumer_state> make_state(
      worker_context& context) const = 0;
};

/// Pushes the rows that a `serializing_sink<Next::input>` has written.
template <row_consumer Next>
class deserializer final : public byte_consumer {
 public:
  deserializer(Next const& next, char const* origin) : next_(next), origin_(origin) {}

  [[nodiscard]] std::unique_ptr<byte_consumer_state> make_state(
      worker_context& context) const override {
    return make_as<byte_consumer_state, state>(*this, context);
  }

 private:
  class state final : public byte_consumer_state {
   public:
    state(deserializer const& global, worker_context& context)
        : context_(context), origin_(global.origin_), next_(global.next_, context) {}

    void begin_morsel(morsel_id morsel) override { next_.begin_morsel(morsel); }
    void consume(std::string_view bytes, std::uint64_t row_count) override {
      row_emitter<typename Next::local_state> const emit{next_, context_, origin_};
      char const* cursor = bytes.data();
      for (; row_count > 0; --row_count) emit(read_row(typename Next::input{}, cursor));
      SLUICE_ASSERT(cursor == bytes.data() + bytes.size());
    }
    void end_morsel() override { next_.end_morsel(); }
    void finish() override { next_.finish(); }

   private:
    worker_context& context_;
    char const* origin_;
    typename Next::local_state next_;
  };

  Next next_;
  char const* origin_;
};

/// A `byte_consumer` as a `row_consumer`, whose rows are blocks of serialized rows.
struct block_forwarder {
  using input = schema<"bytes", field<"row_count", std::uint64_t>>;

  class local_state {
   public:
    static constexpr input_mode mode = input_mode::rows;

    local_state(block_forwarder const& global, worker_context& context)
        : state_(global.target->make_state(context)) {}

    void begin_morsel(morsel_id morsel) { state_->begin_morsel(morsel); }
    void operator()(row_of<input> const& block) { state_->consume(block.get<0>(), block.get<1>()); }
    void end_morsel() { state_->end_morsel(); }
    void finish() { state_->finish(); }

   private:
    std::unique_ptr<byte_consumer_state> state_;
  };

  byte_consumer const* target;
};

}  // namespace sluice::detail
