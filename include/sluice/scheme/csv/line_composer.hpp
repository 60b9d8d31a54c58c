#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <sluice/scheme/csv/dialect.hpp>
#include <sluice/scheme/csv/field_writer.hpp>
#include <sluice/scheme/csv/footer.hpp>
#include <sluice/scheme/csv/header.hpp>
#include <sluice/scheme/text/record.hpp>
#include <sluice/scheme/text/syntax.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/utf8.hpp>

namespace sluice::detail {

/// The part of writing delimited lines that does not depend on the fields' types.
class line_composer {
 public:
  line_composer(std::span<std::string_view const> names, syntax rules, dialect const& options,
                bool has_header, std::size_t first_required)
      : rules_(std::move(rules)),
        quoter_(names[0], false, rules_, options, {}),
        separator_(rules_.separator[0]),
        is_plain_(rules_.separator.size() == 1 && !options.spreadsheet),
        is_crlf_(options.spreadsheet),
        all_nullable_(first_required == names.size()),
        first_required_(first_required),
        blank_size_((names.size() - 1) * rules_.separator.size()) {
    if (has_header) compose_header(names);
  }

  [[nodiscard]] std::string const& header_line() const { return header_line_; }

  [[gnu::always_inline]] void write_separator(text_buffer& out) const {
    if (is_plain_) [[likely]] {
      out.push_back(separator_);
    } else {
      out.append(rules_.separator);
    }
  }

  /// Ends the row that began at `start`, having made sure that no reader would skip it.
  [[gnu::always_inline]] void end_row(std::size_t start, std::size_t first_field_end,
                                      text_buffer& out) const {
    out.prepare(1);
    std::string_view const first(out.view().data() + start, first_field_end - start);
    if (out.size() - start == blank_size_ || *first.data() == byte_order_mark[0] ||
        blank_size_ == 0 ||
        (!header_line_.empty() &&
         (header_.may_start(first) || may_start_with_total_label(first.data())))) [[unlikely]] {
      mark_as_data(start, first.size(), out);
    }
    write_line_end(out);
  }

 private:
  void compose_header(std::span<std::string_view const> names);

  void write_line_end(text_buffer& out) const {
    if (is_crlf_) out.push_back('\r');
    out.push_back('\n');
  }

  [[nodiscard]] bool would_be_lost(std::string_view line, std::string_view first) const {
    // A line of separators reads as nulls where every field is optional.
    if (line.size() == blank_size_) return !all_nullable_;
    // As the last row of a file, it would be rejected as a total.
    if (!header_line_.empty() && rules_.quote && starts_with_total_label(first) &&
        is_total_record(split_record(line, rules_), rules_, true))
      return true;
    return line.starts_with(byte_order_mark) || is_blank(line, rules_.separator) ||
           (header_.may_start(first) &&
            header_.compare(split_record(line, rules_), rules_) != header_matcher::match::none);
  }

  /// Quotes the first field of such a row or, in a blank one, the first that is not null.
  void mark_as_data(std::size_t start, std::size_t first_size, text_buffer& out) const;

  syntax rules_;
  field_writer quoter_;
  char separator_;
  bool is_plain_;
  bool is_crlf_;
  bool all_nullable_;
  std::size_t first_required_;  ///< The first field that cannot be null.
  std::size_t blank_size_;
  header_matcher header_;
  std::string header_line_;
};

}  // namespace sluice::detail
