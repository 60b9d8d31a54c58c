#pragma once

#include <algorithm>

#include <sluice/scheme/csv/dump_escapes.hpp>
#include <sluice/scheme/csv/footer.hpp>
#include <sluice/scheme/csv/row_advice.hpp>
#include <sluice/scheme/csv/table_framing.hpp>
#include <sluice/scheme/csv/table_head.hpp>
#include <sluice/scheme/text/line_ends.hpp>
#include <sluice/scheme/text/quotes.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/support/make_as.hpp>

namespace sluice::detail {

SLUICE_INLINE table_framing::table_framing(table_policy policy, syntax rules)
    : layout_(std::move(policy), std::move(rules)) {}

SLUICE_DEFAULTED table_framing::table_framing(table_framing const& other) = default;
SLUICE_DEFAULTED table_framing::~table_framing() = default;

SLUICE_INLINE std::unique_ptr<line_framing> table_framing::copy() const {
  return make_as<line_framing, table_framing>(*this);
}

SLUICE_INLINE std::optional<bool> table_framing::has_cr_line_ends(std::string_view top,
                                                                  bool is_all) const {
  if (layout_.policy.is_dump()) return false;
  std::size_t cr_count = 0;
  std::size_t lf_count = 0;
  bool is_in_quotes = false;
  for (std::size_t index = 0; index < top.size(); ++index) {
    if (top[index] == layout_.rules.quote) {
      is_in_quotes =
          !is_in_quotes && (index == 0 || !(is_letter(top[index - 1]) || is_digit(top[index - 1])));
    } else if (!is_in_quotes && is_line_end(top[index])) {
      std::size_t const next = top.find_first_not_of('\r', index);
      bool const is_lf = top.substr(std::min(next, top.size())).starts_with('\n');
      if (is_lf && (cr_count == 0 || layout_.policy.binding == column_binding::by_position))
        return false;
      ++(is_lf ? lf_count : cr_count);
      index = is_lf ? next : std::min(next, top.size()) - 1;
    }
  }
  return is_all ? std::optional(cr_count > lf_count) : std::nullopt;
}

SLUICE_INLINE std::size_t table_framing::get_whole_records_size(std::string_view text) {
  return get_whole_quoted_records_size(text, layout_.rules);
}

SLUICE_INLINE std::optional<std::size_t> table_framing::find_end(std::string_view text,
                                                                 scanner const& model) const {
  if (!layout_.policy.ends_before_file()) return std::nullopt;
  return find_table_end(text, layout_.rules, layout_.policy.options, model.fresh());
}

SLUICE_INLINE std::size_t table_framing::find_footer(std::string_view text) const {
  dialect const& options = layout_.policy.options;
  if (options.footer_rows) return find_last_rows(text, *options.footer_rows, layout_.rules);
  if (!layout_.policy.is_dump()) return find_total_row(text, layout_.rules, layout_.header);
  std::size_t const offset = find_last_rows(text, 1, layout_.rules);
  std::string_view const last_lines = text.substr(offset);
  return options.dump == dump_format::postgresql &&
                 last_lines.substr(0, last_lines.find_last_not_of("\r\n") + 1) == end_of_copy
             ? offset
             : text.size();
}

SLUICE_INLINE std::size_t table_framing::find_trailer(std::string_view text) const {
  if (layout_.policy.options.footer_rows == 0U) return text.size();
  return find_last_notes(text.substr(0, find_footer(text)), layout_).offset;
}

SLUICE_INLINE void table_framing::read_footer(record_loop& records) const {
  consume_footer(records, layout_.rules,
                 layout_.policy.options.footer_rows || layout_.policy.is_dump());
}

SLUICE_INLINE std::optional<file_head> table_framing::read_head(text_morsel const& top, bool is_all,
                                                                scanner const& model) {
  return read_table_head(layout_, top, is_all, model);
}

SLUICE_INLINE std::string table_framing::get_advice(text_morsel const& morsel,
                                                    std::string_view record,
                                                    row_error const& failure) const {
  return get_row_advice(layout_, morsel, record, !failure.get_field().empty());
}

}  // namespace sluice::detail
