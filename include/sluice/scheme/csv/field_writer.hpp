#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/schema/field.hpp>
#include <sluice/scheme/csv/dialect.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/value/cell_format.hpp>

namespace sluice::detail {

/// Writes the values of one field so that they read back the same in their dialect.
class field_writer {
 public:
  field_writer(std::string_view field, bool is_nullable, syntax rules, dialect const& options,
               cell_format const& format);

  /// Whether a value printed from these bytes might need more than printing.
  [[nodiscard]] bool may_need_escaping(std::string_view alphabet) const {
    return needs_checks_ || decimal_mark_ != "." ||
           alphabet.find_first_of(rules_.separator + static_cast<char>(quote_) + "\r\n") !=
               std::string_view::npos;
  }

  void write_null(text_buffer& out) const {
    if (!null_text_.empty()) out.append(null_text_);
  }

  /// `text` is padded.
  [[gnu::always_inline]] void write_text(std::string_view text, text_buffer& out) const {
    char* const to = out.prepare(text.size());
    auto const is_special = [separator = separator_, quote = quote_,
                             reserved = reserved_](byte_vector bytes) {
      return (bytes == separator) | (bytes == quote) | (bytes == '\n') | (bytes == '\r') |
             (bytes == reserved);
    };
    bool const has_special = copy_and_test(text, to, is_special);
    if (has_special && !needs_checks_ && rules_.separator.size() == 1) {
      write_quoted(text, out);
    } else if (has_special || text.empty() || needs_checks_) {
      write_checked(text, true, out);
    } else {
      out.extend_to(to + text.size());
    }
  }

  /// Writes again, with care, the value that has been printed since `start`.
  void rewrite_escaped(std::size_t start, bool is_number, text_buffer& out);

  /// `text` is padded. A dump has escape sequences instead of quotes.
  void write_quoted(std::string_view text, text_buffer& out, bool guarded = false) const;

 private:
  void write_checked(std::string_view text, bool may_be_formula, text_buffer& out) const;

  /// The start of a separator at the end of the text could join the one that follows.
  [[nodiscard]] bool breaks_row(std::string_view text) const;

  [[nodiscard]] bool may_start_comment(std::string_view text) const {
    return !text.empty() && !rules_.comment.empty() && text[0] == rules_.comment[0];
  }

  [[nodiscard]] bool is_null_spelling(std::string_view text) const {
    return std::find(null_values_.begin(), null_values_.end(), text) != null_values_.end();
  }

  [[noreturn]] void fail_to_write(std::string_view text, std::string_view why) const;

  std::string_view field_;
  syntax rules_;
  std::string null_text_;
  std::vector<std::string> null_values_;
  std::string decimal_mark_;
  unsigned char separator_;
  unsigned char quote_;     ///< In a dump, the backslash.
  unsigned char reserved_;  ///< In a dump, NUL. Elsewhere it repeats a line end.
  dump_format dump_;
  bool is_nullable_;
  bool is_spreadsheet_;
  bool needs_checks_ = false;
  std::string printed_;
};

}  // namespace sluice::detail
