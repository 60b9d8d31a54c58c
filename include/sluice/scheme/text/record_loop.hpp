#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/execution/operator.hpp>
#include <sluice/execution/worker_context.hpp>
#include <sluice/schema/row.hpp>
#include <sluice/scheme/text/column_conversion.hpp>
#include <sluice/scheme/text/record.hpp>
#include <sluice/scheme/text/scanner.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/arena.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/function_ref.hpp>
#include <sluice/support/row_error.hpp>
#include <sluice/tap/tap.hpp>

namespace sluice::detail {

/// Whole records of one input, padded.
struct text_morsel {
  input const* origin = nullptr;
  std::string_view text{};
  std::uint64_t offset = 0;  ///< Of `text` in the input.
  /// Line numbers are only worked out for errors: so many lines end before `counted_from`.
  std::uint64_t lines_before = 0;
  char const* counted_from = text.data();

  byte_source const* mapping = nullptr;
  /// So many bytes at the top of the input, which another task reads, are left out of
  /// `lines_before`.
  std::uint64_t uncounted = 0;
  bool has_cr_line_ends = false;
  /// The last records of the input, which follow `text` and are no rows.
  std::string_view footer{};
  bool is_last = false;  ///< Whether the input ends with `text` and `footer`.
  /// The result of `get_line_above` for the start of `text`.
  std::string line_above{};

  /// The end of the line before the one that starts at `line_start`, with its LF. It is empty at
  /// the start of an input.
  [[nodiscard]] std::string_view get_line_above(char const* line_start) const;

  /// The line number of a position in `text`.
  [[nodiscard]] std::uint64_t get_line_number(char const* at) const;

  [[nodiscard]] std::string describe_location(char const* at) const;
  [[nodiscard]] error_details get_error_details(char const* at) const;
  /// Rethrows the exception being handled, with the file and line of a position in `text`.
  [[noreturn]] void rethrow_at(char const* at) const;
};

inline constexpr std::string_view unclosed_quote =
    "a quote opens on this line and is never closed. If quotes are plain text in this file, set "
    ".quote = \"\"";

/// Knows more about the cause of a row error than its record shows.
class error_adviser {
 public:
  /// Sentences to append to the reason of `failure`, each starting with ". ".
  [[nodiscard]] virtual std::string get_advice(text_morsel const& morsel, std::string_view record,
                                               row_error const& failure) const = 0;

 protected:
  error_adviser() = default;
  error_adviser(error_adviser const&) = default;
  ~error_adviser() = default;
};

/// One worker's loop over the records of a morsel.
class record_loop {
 public:
  record_loop(worker_context& context, scanner scan)
      : context_(context), scanner_(std::move(scan)) {}

  [[nodiscard]] worker_context& context() const { return context_; }
  text_morsel& morsel() { return morsel_; }
  [[nodiscard]] scanner const& scanning() const { return scanner_; }
  [[nodiscard]] block const& current_block() const { return *block_; }

  /// It is asked about each record that a batch rejects.
  void set_adviser(error_adviser const& adviser) { adviser_ = &adviser; }

  /// For text that a parser makes for the current row.
  arena& scratch() { return scratch_; }

  /// The fused loop, for a parser that takes each `record` as it comes.
  template <class Read>
  [[gnu::always_inline]] void for_each(Read read) {
    row_error const& error_slot = context_.error_slot;
    record current{};
    try {
      for (start(); next_block({});) {
        current = {block_->text, 0, 0, nullptr};
        bool const has_returns = block_->has_returns;
        for (std::size_t const end : block_->ends) {
          current.end_at(end, has_returns);
          read(current);
          if (error_slot.any()) [[unlikely]] {
            handle_row_error(current.line());
          }
          current.begin = end + 1;
        }
      }
    } catch (...) {
      morsel_.rethrow_at(error_position_ != nullptr ? error_position_
                                                    : current.text + current.begin);
    }
  }

  using batch_tokenizer = function_ref<void(record& first, std::span<std::uint32_t const> ends)>;

  /// The fused loop, for one that fills a `row_batch`. `fill(first, ends)` is given the first
  /// record, which it moves on past the last, and the line ends of them all.
  template <class Batch, class Push>
  void for_each_row(syntax const& rules, Batch& batch, batch_tokenizer fill, Push& push) {
    for_each_batch(rules, Batch::capacity, batch.get_selection(), fill,
                   [&](std::size_t end) { push_rows(batch, end, push); });
  }

  /// Runs `work`, and then handles any row error, in the context of the record `text`.
  void with_record_context(std::string_view text, auto work) {
    error_position_ = text.data();
    work();
    if (context_.error_slot.any()) {
      // The next error's line is counted from here.
      std::uint64_t const line = morsel_.get_line_number(text.data());
      morsel_.lines_before = line - 1;
      morsel_.uncounted = 0;
      morsel_.counted_from = text.data();
      context_.handle_row_error({morsel_.origin->name, line, {}, std::string(text)});
    }
    error_position_ = nullptr;
  }

 private:
  void handle_row_error(std::string_view text);

  void for_each_batch(syntax const& rules, std::size_t capacity, row_selection& selection,
                      batch_tokenizer fill, function_ref<void(std::size_t end)> push);

  /// From `row_` up to `end`, or to the first with an error. It stands apart so as to have all the
  /// registers. Behind a filter, `push` takes only the fields `Input`.
  template <class Input = void, class Batch, class Push>
  [[gnu::always_inline]] void push_rows(Batch const& batch, std::size_t end, Push& push) {
    if constexpr (Push::mode == input_mode::selection) {
      push_rows<typename Push::kept>(batch, end, push.get_next());
    } else if constexpr (Push::mode == input_mode::batches) {
      push.consume_batch(batch, row_, end);
      row_ = end;
    } else {
      row_error const& error_slot = context_.error_slot;
      for (std::size_t row = row_; row < end; ++row) {
        row_ = row;
        if constexpr (std::is_void_v<Input>) {
          push(batch[row]);
        } else {
          push(project(Input{}, batch[row]));
        }
        if (error_slot.any()) [[unlikely]] {
          return;
        }
      }
      row_ = end;
    }
  }

  // For a batch that starts at the block's record `first`:
  void push_batch(std::size_t first, row_selection& selection,
                  function_ref<void(std::size_t end)> push);
  /// That of `row_`.
  [[nodiscard]] std::string_view get_record(std::size_t first,
                                            row_selection const& selection) const;

  [[nodiscard]] std::string_view line_at(std::size_t index) const;

  void start() {
    rest_ = context_.morsel_text = morsel_.text;
    resumed_size_ = 0;
  }

  void consume_text(std::size_t size) {
    rest_.remove_prefix(size);
    resumed_size_ -= std::min(size, resumed_size_);
  }

  /// Adds the adviser's advice, and for a trap the line count, to the error of `record`.
  void extend_reason(std::string_view record);

  /// Handles the next `size` bytes as one record with a row error.
  void reject_record(std::size_t size, std::string reason);

  /// Traps a record of `size` bytes with a quote that is not closed properly, in the line at
  /// `quote_offset`. If the next line is a complete row, the record ends there instead.
  void trap_stray_quote(std::size_t size, std::size_t quote_offset, std::string reason,
                        syntax const& rules);

  /// Scans on to a block of valid records, if there is one.
  bool next_block(syntax const& rules);

  worker_context& context_;
  scanner scanner_;
  text_morsel morsel_;
  std::string_view rest_;
  /// What is left of a record that `trap_stray_quote` has divided. It is scanned on its own, since
  /// morsels start where that record ends.
  std::size_t resumed_size_ = 0;
  error_adviser const* adviser_ = nullptr;
  std::size_t row_ = 0;  ///< In the batch.
  arena scratch_;
  block const* block_ = nullptr;
  char const* error_position_ = nullptr;
};

}  // namespace sluice::detail
