#pragma once

#include <algorithm>
#include <type_traits>

#include <sluice/scheme/text/escape_mask.hpp>
#include <sluice/scheme/text/quotes.hpp>
#include <sluice/scheme/text/scanner.hpp>
#include <sluice/support/assert.hpp>
#include <sluice/support/bit_offsets.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/utf8.hpp>

namespace sluice::detail {

SLUICE_INLINE block const& scanner::scan(std::string_view rest, syntax const& rules) {
  SLUICE_ASSERT(is_padded(rest));

  // After an error, more are likely, and most of a large window would be scanned in vain.
  std::size_t const usual_window = block_.error_message.empty() ? 8 << 10 : 1 << 10;
  for (std::size_t window = usual_window;; window *= 4) {
    window = std::min({window, rest.size(), record_limit_});
    find(rest, window, rules);
    if (!block_.ends.empty() || window == rest.size()) return block_;
    check_length(window + 1, open_quote_ != none);
  }
}

SLUICE_INLINE void scanner::check_length(std::size_t bytes, bool is_in_quotes) const {
  if (bytes <= record_limit_) return;
  fail<parse_error>(
      "{} the limit of {} bytes. If the file is valid, raise "
      "run_options::record_limit",
      is_in_quotes ? "a quote is not closed within" : "the record is longer than", record_limit_);
}

SLUICE_INLINE void scanner::find(std::string_view rest, std::size_t window, syntax const& rules) {
  constexpr std::uint32_t past_all = 0x7FFF'FFFF;
  open_quote_ = bad_quote_ = none;
  bool const is_last = window == rest.size();
  bool const needs_validation = index_window(rest.substr(0, window), is_last, rules);
  if (rules.separator.size() > 1) keep_whole_separators(rest, rules.separator);
  if (is_last && open_quote_ == none &&
      (ends_.size() == 1 || ends_[ends_.size() - 1] != window - 1))
    ends_.push_back(static_cast<std::uint32_t>(window));
  ends_[0] = UINT32_MAX;
  separators_[0] = 0 - static_cast<std::uint32_t>(rules.separator.size());
  std::fill_n(separators_.prepare(rules.columns + 1), rules.columns + 1, past_all);

  block_.text = rest.data();
  block_.size = 0;
  block_.ends = {ends_.begin() + 1, ends_.end()};
  block_.separators = separators_.begin() + 1;
  block_.separators_end = separators_.end();
  block_.quoted_ends = {quoted_ends_.begin(), quoted_ends_.end()};
  block_.error_message.clear();
  block_.has_misplaced_quote = false;
  if (block_.ends.empty()) return;
  truncate_at_error(needs_validation
                        ? run_with(set_, find_bad_utf8{rest.substr(0, block_.ends.back()), true})
                        : none);
  block_.size = std::min<std::size_t>(block_.ends.back() + 1, rest.size());
}

inline bool scanner::index_window(std::string_view window, bool is_last, syntax const& rules) {
  index_.reset(window);
  classify_bytes const classify{index_, rules.separator[0],
                                rules.has_backslash_escapes ? '\\' : rules.quote.value_or(0)};
  auto const found = run_with(set_, classify);
  block_.has_returns = found.has_returns && !rules.keeps_returns;
  block_.has_quotes = block_.may_have_escapes = rules.quote && found.has_quotes;
  if (rules.has_backslash_escapes && found.has_quotes) {
    block_.may_have_escapes = true;
    run_with(set_, mask_escaped_bytes{index_});
  }
  quoted_ends_.clear();
  bool is_masked = !block_.has_quotes;
  if (!is_masked && rules.is_standard()) {
    is_masked = try_mask_quotes(is_last);
    if (!is_masked) run_with(set_, classify);
  }
  list_offsets(structural_index::line_feeds, ends_, 1);
  separators_.resize(1);
  if (!rules.separator.empty()) list_offsets(structural_index::separators, separators_, 1);
  if (!is_masked) drop_quoted(window, rules);
  return found.has_nul_or_non_ascii;
}

inline bool scanner::try_mask_quotes(bool is_last) {
  auto const quoting = run_with(set_, mask_quoted_bytes{index_, block_.has_returns});
  if (quoting.has_misplaced_quote) return false;
  // An open quote matters only if no record comes before it, or no text after the window.
  auto const line_feeds = index_[structural_index::line_feeds];
  if (quoting.ends_inside_quotes &&
      (is_last || std::all_of(line_feeds.begin(), line_feeds.end(),
                              [](std::uint64_t word) { return word == 0; })))
    return false;
  block_.may_have_escapes = quoting.has_doubled_quote;
  if (quoting.has_quoted_line_feed)
    list_offsets(structural_index::quoted_line_feeds, quoted_ends_, 0);
  return true;
}

inline void scanner::list_offsets(structural_index::bitmap bitmap,
                                  padded_vector<std::uint32_t>& offsets, std::size_t kept_count) {
  constexpr std::size_t overshoot = 64;
  std::string_view const window = index_.get_window();
  offsets.resize(kept_count);
  offsets.set_end(
      run_with(set_, list_set_bits{index_[bitmap], offsets.prepare(window.size() + overshoot),
                                   window.data() + window.size()}));
}

inline void scanner::drop_quoted(std::string_view text, syntax const& rules) {
  struct filter {
    std::uint32_t* next;
    std::uint32_t* end;
    std::uint32_t* kept = next;

    /// Returns the dropped offsets, which last until the next call.
    std::span<std::uint32_t const> drop(quote_finder::quoted part) {
      while (next != end && *next < part.open) *kept++ = *next++;
      std::uint32_t const* const first = next;
      while (next != end && *next <= part.close) ++next;
      return {first, next};
    }
  };
  filter ends{ends_.begin() + 1, ends_.end()};
  filter separators{separators_.begin() + 1, separators_.end()};
  quote_finder quotes(text, rules);
  for (quote_finder::quoted part{0, 0}; part.close != none;) {
    part = quotes.next();
    for (std::uint32_t const offset : ends.drop(part)) quoted_ends_.push_back(offset);
    separators.drop(part);
    if (part.close == none) {
      open_quote_ = part.open;
    } else if (!quotes.ends_field(part.close)) {
      bad_quote_ = std::min(bad_quote_, part.close);
    }
  }
  ends_.set_end(ends.kept);
  separators_.set_end(separators.kept);
}

inline void scanner::keep_whole_separators(std::string_view rest, std::string_view separator) {
  std::uint32_t* kept = &separators_[1];
  std::size_t free_from = 0;
  for (std::uint32_t const at : std::span(kept, separators_.end())) {
    if (at < free_from || !rest.substr(at).starts_with(separator)) continue;
    *kept++ = at;
    free_from = at + separator.size();
  }
  separators_.set_end(kept);
}

inline void scanner::truncate_at_error(std::size_t bad_text) {
  auto& ends = block_.ends;
  std::size_t const bad = std::min(bad_text, bad_quote_);
  if (bad > ends.back()) return;
  if (bad > ends.front()) {
    ends = {ends.begin(), std::lower_bound(ends.begin(), ends.end(), bad)};
    return;
  }
  ends = ends.first(1);
  if (bad_text < ends.front() && block_.text[bad_text] == '\0') {
    block_.error_message = format_message(
        "the record has a NUL at byte {}. If the file is UTF-16, set .encoding = \"UTF-16LE\" or "
        "\"UTF-16BE\"; otherwise it is binary or damaged",
        bad_text + 1);
    return;
  }
  block_.has_misplaced_quote = bad_text > ends.front();
  if (block_.has_misplaced_quote) {
    block_.error_message = format_message(
        "there is text after a closing quote in {}. A quote inside quotes is doubled; "
        "for other habits, set .escape, .trim or .quote",
        excerpt({block_.text, ends.front()}));
    return;
  }
  block_.error_message = format_message(
      "the text is not {0}, near byte {1} of the record. Name the file's encoding with .encoding "
      "or, if it is compressed, end its name with .gz or .zst. To read invalid bytes as U+FFFD, "
      "set .encoding = \"{0}//REPLACE\"",
      encoding_.empty() ? "UTF-8" : encoding_, bad_text + 1);
}

}  // namespace sluice::detail
