#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/scheme/text/scanner.hpp>
#include <sluice/scheme/text/syntax.hpp>

namespace sluice::detail {

/// The rows at the start of some text that are neither blank nor comments, under one syntax. They
/// are read on demand.
class leading_rows {
 public:
  /// An offset in the text, and the records before it that are no rows.
  struct position {
    std::size_t offset = 0;
    std::uint64_t blank_count = 0;
    std::uint64_t comment_count = 0;
  };

  struct row {
    std::vector<std::string_view> raw_fields;
    position begin;
    std::size_t end;  ///< Of its line end.

    [[nodiscard]] position get_end() const { return {end, begin.blank_count, begin.comment_count}; }
  };

  /// `text` is padded. Unless it `is_all`, more follows it.
  leading_rows(std::string_view text, bool is_all, syntax rules, scanner scan);

  /// Reads up to that row, which invalidates references to the others.
  bool has_row(std::size_t index);
  [[nodiscard]] row const& operator[](std::size_t index) const { return rows_[index]; }
  [[nodiscard]] std::size_t get_row_count() const { return rows_.size(); }

  /// The values of a row, without quotes or the spaces around them.
  [[nodiscard]] std::vector<std::string> get_values(std::size_t index) const;

  [[nodiscard]] syntax const& get_rules() const { return rules_; }
  /// Where reading has stopped.
  [[nodiscard]] position get_position() const { return position_; }
  /// Of the record there, if it is invalid.
  [[nodiscard]] std::string const& get_error_message() const { return error_message_; }
  /// Whether a row that was requested may be in the text that follows.
  [[nodiscard]] bool needs_more() const { return needs_more_; }

 private:
  /// Reads one block, up to `max_rows` in all. Returns false if there is none.
  bool read_block(std::size_t max_rows);

  std::string_view text_;
  bool is_all_;
  syntax rules_;
  scanner scanner_;
  std::vector<row> rows_;
  position position_;
  std::string error_message_;
  bool needs_more_ = false;
};

}  // namespace sluice::detail
