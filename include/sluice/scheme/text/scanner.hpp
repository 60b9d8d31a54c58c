#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/scheme/text/structural_index.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/instruction_sets.hpp>
#include <sluice/support/padded_vector.hpp>

namespace sluice::detail {

/// Whole records, with the offsets in `text` of their line ends and separators.
struct block {
  char const* text = nullptr;
  std::size_t size = 0;
  /// Before the first of these, and of the separators, is an offset just before the text.
  std::span<std::uint32_t const> ends;
  /// Those from `separators_end` on lie past the text.
  std::uint32_t const* separators = nullptr;
  std::uint32_t const* separators_end = nullptr;
  /// The line ends inside quotes, which may go on past the block.
  std::span<std::uint32_t const> quoted_ends;
  bool has_returns = false;
  bool has_quotes = false;
  bool may_have_escapes = false;
  bool has_misplaced_quote = false;  ///< That is what `error_message` reports.

  std::string error_message;  ///< If not empty, the block is one record, with this wrong with it.
};

/// Turns text into blocks small enough to stay in the first-level cache, and checks it on the way.
class scanner {
 public:
  explicit scanner(std::size_t record_limit, std::string encoding = {},
                   instruction_set set = get_widest_instruction_set())
      : record_limit_(record_limit), encoding_(std::move(encoding)), set_(set) {}

  /// The next block of `rest`, which is padded and starts with a record. It lasts until the next
  /// call. A block stops short of an invalid record, which then comes alone. It has no records if
  /// `rest` ends inside quotes.
  block const& scan(std::string_view rest, syntax const& rules);

  /// Rejects a record that is known to have this many bytes, if that is too many.
  void check_length(std::size_t bytes, bool is_in_quotes = false) const;

  [[nodiscard]] std::size_t record_limit() const { return record_limit_; }

  /// Another with the same settings.
  [[nodiscard]] scanner fresh() const { return scanner(record_limit_, encoding_, set_); }

  /// The offset of the quote that the last window left open.
  [[nodiscard]] std::size_t open_quote() const { return open_quote_; }

 private:
  static constexpr std::size_t none = std::string_view::npos;

  void find(std::string_view rest, std::size_t window, syntax const& rules);

  /// Lists the line ends and separators of `window` that are outside quotes, and sets the flags of
  /// `block_`. Returns whether the text may have a NUL or a byte that is not ASCII.
  bool index_window(std::string_view window, bool is_last, syntax const& rules);

  /// Returns false if the vector pass cannot follow the window's quotes.
  bool try_mask_quotes(bool is_last);

  /// Replaces `offsets`, after its first `kept_count`, with the set bits of a bitmap.
  void list_offsets(structural_index::bitmap bitmap, padded_vector<std::uint32_t>& offsets,
                    std::size_t kept_count);

  void drop_quoted(std::string_view text, syntax const& rules);

  /// The vector pass marks first bytes. This keeps those that start a separator, without overlap.
  void keep_whole_separators(std::string_view rest, std::string_view separator);

  void truncate_at_error(std::size_t bad_text);

  std::size_t record_limit_;
  std::string encoding_;
  instruction_set set_;
  structural_index index_;
  padded_vector<std::uint32_t> ends_;
  padded_vector<std::uint32_t> separators_;
  padded_vector<std::uint32_t> quoted_ends_;
  std::size_t open_quote_ = none;
  std::size_t bad_quote_ = none;
  block block_;
};

}  // namespace sluice::detail
