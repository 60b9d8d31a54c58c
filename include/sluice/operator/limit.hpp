#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <sluice/execution/operator.hpp>
#include <sluice/execution/operator_node.hpp>
#include <sluice/schema/ownership.hpp>
#include <sluice/support/padded_vector.hpp>

namespace sluice::detail {

/// The part of a worker's `limit` that knows no types.
///
/// A worker that reads ahead buffers its rows until the turn of its morsel, when it learns how many
/// of them are within the limit. A row error waits for that turn too, and is dropped if it is past
/// the limit.
class limit_counter : public buffering_operator {
 public:
  limit_counter(operator_node& node, std::uint64_t max_rows, worker_context& context);
  limit_counter(limit_counter const&) = delete;
  limit_counter& operator=(limit_counter const&) = delete;

  void flush_rows() final;

 protected:
  ~limit_counter();

  void begin_counting();
  /// Pushes the buffered rows that are within the limit, and buffers no more of this morsel.
  void stop_buffering(bool ends_morsel);

  /// Counts `row_count` more rows, and returns how many of them are within the limit.
  [[gnu::always_inline]] std::uint64_t admit(std::uint64_t row_count) {
    std::uint64_t const earlier_count = node_.row_count.load(std::memory_order_relaxed);
    row_count = std::min(row_count, max_rows_ - earlier_count);
    node_.row_count.store(earlier_count + row_count, std::memory_order_relaxed);
    return row_count;
  }

  /// Once the admitted rows have been pushed, or can no longer fail.
  [[gnu::always_inline]] void finish_if_reached() {
    if (node_.row_count.load(std::memory_order_relaxed) == max_rows_) [[unlikely]] {
      context_.finish_operator(node_);
    }
  }

  worker_context& context_;
  bool is_buffering_ = false;
  std::size_t buffered_count_ = 0;
  arena text_;

 private:
  /// Pushes the first `row_count` rows of the buffer.
  virtual void push_buffered(std::size_t row_count) = 0;

  operator_node& node_;
  std::uint64_t max_rows_;
};

template <row_consumer Next>
struct limit_operator {
  using input = typename Next::input;

  class local_state final : public limit_counter {
   public:
    static constexpr input_mode mode = input_mode::rows;

    local_state(limit_operator const& global, worker_context& context)
        : limit_counter(*global.node, global.max_rows, context), next_(global.next, context) {}

    void begin_morsel(morsel_id morsel) {
      begin_counting();
      next_.begin_morsel(morsel);
    }

    [[gnu::always_inline]] void operator()(row_of<input> const& values) {
      if (is_buffering_) {
        buffer_row(values);
      } else if (admit(1) != 0) {
        push_row(values);
        finish_if_reached();
      }
    }

    void end_morsel() {
      stop_buffering(true);
      next_.end_morsel();
    }
    void finish() { next_.finish(); }

   private:
    [[gnu::noinline]] void push_row(row_of<input> const& values) { next_(values); }

    [[gnu::noinline]] void buffer_row(row_of<input> const& values) {
      rows_.push_back(materialize(values, text_, context_.morsel_text));
      if (++buffered_count_ * sizeof values + text_.size() > 4 * context_.run.options().piece_bytes)
        stop_buffering(false);
    }

    void push_buffered(std::size_t row_count) override {
      for (std::size_t index = 0; index < row_count; ++index) push_row(rows_[index]);
      rows_.clear();
    }

    typename Next::local_state next_;
    padded_vector<row_of<input>> rows_;
  };

  operator_node* node;
  std::uint64_t max_rows;
  Next next;
};

}  // namespace sluice::detail
