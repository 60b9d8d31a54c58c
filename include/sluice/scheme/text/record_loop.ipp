#pragma once

#include <algorithm>

#include <sluice/execution/row_error_handlers.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/record_loop.hpp>
#include <sluice/scheme/text/seeking.hpp>
#include <sluice/support/linkage.hpp>

namespace sluice::detail {

SLUICE_INLINE std::uint64_t text_morsel::get_line_number(char const* at) const {
  constexpr std::size_t stride = std::size_t{4} << 20;
  std::uint64_t lines =
      lines_before + 1 +
      (uncounted == 0 ? 0 : count_leading_lines(*origin, uncounted, has_cr_line_ends));
  if (at < counted_from) return lines - count_lines({at, counted_from});
  std::string_view rest(counted_from, at);
  while (rest.size() > stride) {  // So as not to bring a whole mapped file into memory at once.
    auto const part = rest.substr(0, stride);
    lines += count_lines(part);
    if (mapping != nullptr) mapping->release(part);
    rest.remove_prefix(part.size());
  }
  return lines + count_lines(rest);
}

SLUICE_INLINE std::string_view text_morsel::get_line_above(char const* line_start) const {
  return line_start == text.data() ? line_above : get_last_line_tail({text.data(), line_start});
}

SLUICE_INLINE std::string text_morsel::describe_location(char const* at) const {
  return trapped_record{origin->name, get_line_number(at)}.get_location();
}

SLUICE_INLINE error_details text_morsel::get_error_details(char const* at) const {
  return {origin->name, get_line_number(at)};
}

SLUICE_INLINE void text_morsel::rethrow_at(char const* at) const {
  rethrow_if_interruption();  // Before any line is counted.
  detail::rethrow_at(describe_location(at), get_error_details(at));
}

SLUICE_INLINE void record_loop::handle_row_error(std::string_view text) {
  with_record_context(text, [] {});
}

SLUICE_INLINE void record_loop::for_each_batch(syntax const& rules, std::size_t capacity,
                                               row_selection& selection, batch_tokenizer fill,
                                               function_ref<void(std::size_t end)> push) {
  std::size_t first = 0;
  try {
    for (start(); next_block(rules);) {
      record next{block_->text, 0, 0, block_->separators};
      for (first = 0; first < block_->ends.size(); first += capacity) {
        auto const ends =
            block_->ends.subspan(first, std::min(capacity, block_->ends.size() - first));
        row_ = 0;
        selection.reset(ends.size());
        fill(next, ends);
        push_batch(first, selection, push);
      }
    }
  } catch (...) {
    morsel_.rethrow_at(error_position_ != nullptr ? error_position_
                                                  : get_record(first, selection).data());
  }
}

inline void record_loop::push_batch(std::size_t first, row_selection& selection,
                                    function_ref<void(std::size_t end)> push) {
  rejected_rows& rejected = selection.rejected;
  for (; row_ < selection.size(); ++row_) {
    if (!rejected.has(row_)) push(rejected.next(row_, selection.size()));
    if (row_ == selection.size()) break;
    if (rejected.has(row_)) {
      context_.error_slot = rejected.take_error(row_);
      if (context_.error_slot.any()) extend_reason(get_record(first, selection));
    }
    if (context_.error_slot.any()) handle_row_error(get_record(first, selection));
  }
}

inline std::string_view record_loop::get_record(std::size_t first,
                                                row_selection const& selection) const {
  return line_at(first + (row_ < selection.size() ? selection.get_record_index(row_) : 0));
}

[[gnu::noinline]] inline std::string_view record_loop::line_at(std::size_t index) const {
  record found{block_->text, index == 0 ? 0 : block_->ends[index - 1] + 1, 0, nullptr};
  found.end_at(block_->ends[index], true);
  return found.line();
}

inline void record_loop::extend_reason(std::string_view record) {
  row_error& failure = context_.error_slot;
  if (failure.is_fatal()) return;
  std::string addition = adviser_ == nullptr ? "" : adviser_->get_advice(morsel_, record, failure);
  if (context_.run.get_trap() != nullptr && record.contains('\n'))
    addition += format_message(". The record has {} lines", count_lines(record) + 1);
  if (addition.empty()) return;
  row_error extended;
  extended.set_reason(failure.get_reason() + addition, failure.get_field());
  failure = std::move(extended);
}

inline void record_loop::reject_record(std::size_t size, std::string reason) {
  std::string_view record = rest_.substr(0, size);
  if (record.ends_with('\n')) record.remove_suffix(1);
  record = without_trailing_returns(record);
  ++context_.counts.records_read;
  consume_text(size);
  context_.error_slot.set_reason(std::move(reason));
  extend_reason(record);
  handle_row_error(record);
}

inline void record_loop::trap_stray_quote(std::size_t size, std::size_t quote_offset,
                                          std::string reason, syntax const& rules) {
  std::string_view const record = rest_.substr(0, size);
  std::size_t const next_line = std::min(record.find('\n', quote_offset), size - 1) + 1;
  std::string_view line = record.substr(next_line);
  line = line.substr(0, line.find('\n'));
  if (!line.empty() && split_record(line, rules).size() == rules.columns) {
    if (resumed_size_ == 0) resumed_size_ = size;
    size = next_line;
    reason = unclosed_quote;
  }
  reject_record(size, std::move(reason));
}

SLUICE_INLINE bool record_loop::next_block(syntax const& rules) {
  bool const has_trap = context_.run.get_trap() != nullptr;
  while (!rest_.empty()) {
    std::string_view const text = resumed_size_ == 0 ? rest_ : rest_.substr(0, resumed_size_);
    error_position_ = text.data();
    context_.run.throw_if_cancelled();
    try {
      block_ = &scanner_.scan(text, rules);
      if (block_->ends.empty() && !has_trap) {
        error_position_ += scanner_.open_quote();
        fail<parse_error>("{}", unclosed_quote);
      }
    } catch (error const&) {
      // As a row error, it comes after the rows that operators have buffered.
      context_.error_slot.set_from_exception();
      context_.error_slot.set_fatal();
      handle_row_error({error_position_, error_position_});
    }
    if (block_->ends.empty()) {
      trap_stray_quote(text.size(), scanner_.open_quote(), std::string(unclosed_quote), rules);
    } else if (block_->has_misplaced_quote && has_trap) {
      trap_stray_quote(block_->size, 0, block_->error_message, rules);
    } else if (!block_->error_message.empty()) {
      reject_record(block_->size, block_->error_message);
    } else {
      context_.counts.records_read += block_->ends.size();
      consume_text(block_->size);
      error_position_ = nullptr;
      return true;
    }
  }
  return false;
}

}  // namespace sluice::detail
