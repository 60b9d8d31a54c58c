#pragma once

#include <cstddef>

#include <sluice/support/ascii.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/cell_format.hpp>

namespace sluice::detail {

SLUICE_INLINE cell_format overlaid(cell_format general, cell_format const& particular) {
  if (!particular.null_values.empty()) general.null_values = particular.null_values;
  if (particular.decimal_mark.is_given()) general.decimal_mark = particular.decimal_mark;
  if (particular.thousands_mark.is_given()) general.thousands_mark = particular.thousands_mark;
  if (particular.currency.is_given()) general.currency = particular.currency;
  if (particular.year || particular.reference_date) {
    general.year = particular.year;
    general.reference_date = particular.reference_date;
  }
  general.keeps_empty_text |= particular.keeps_empty_text;
  return general;
}

/// Removes the marks from digits grouped as 1,234,567 or 12,34,567. Other groupings are rejected.
inline bool append_ungrouped(std::string_view digits, std::string_view mark, std::string& out) {
  std::size_t end = mark.empty() ? std::string_view::npos : digits.find(mark);
  if (end == std::string_view::npos) {
    out += digits;
    return true;
  }
  if (digits.starts_with('0')) return false;
  for (std::size_t min_digits = 1; end != std::string_view::npos;
       min_digits = 2, end = digits.find(mark)) {
    if (end < min_digits || end > 3 || !all_digits(digits.substr(0, end))) return false;
    out += digits.substr(0, end);
    digits.remove_prefix(end + mark.size());
  }
  out += digits;
  return digits.size() == 3 && all_digits(digits);
}

/// Removes the accounting notation of a negative amount, `(12.50)` or `12.50-`, if `text` has it.
inline bool consume_negation(std::string_view& text) {
  bool const is_enclosed = text.starts_with('(') && text.ends_with(')');
  if (!is_enclosed && !text.ends_with('-')) return false;
  text.remove_suffix(1);
  text = trimmed(text.substr(is_enclosed ? 1 : 0));
  return true;
}

SLUICE_INLINE std::optional<std::string> plain_number(std::string_view raw_field,
                                                      cell_format const& format) {
  std::string number;
  auto const consume_sign = [&] {
    if (consume(raw_field, "-") || consume(raw_field, "−")) {
      number += '-';
    } else if (consume(raw_field, "+")) {
      number += '+';
    }
  };
  // Either may stand inside or outside the currency sign. A second sign makes the number invalid.
  if (consume_negation(raw_field)) number += '-';
  consume_sign();
  if (auto const currency = format.currency.view(); !currency.empty()) {
    if (consume(raw_field, currency)) {
      raw_field = trimmed(raw_field);
      consume_sign();
    } else if (raw_field.ends_with(currency)) {
      raw_field = trimmed(raw_field.substr(0, raw_field.size() - currency.size()));
    }
  }
  if (consume_negation(raw_field)) number += '-';
  if (number.size() > 1 || raw_field.starts_with('-') || raw_field.starts_with('+'))
    return std::nullopt;
  auto const point = format.decimal_mark.view_or(".");
  auto const whole = raw_field.substr(0, raw_field.find(point));
  if (!append_ungrouped(whole, format.thousands_mark.view(), number)) return std::nullopt;
  if (number.find('.') != std::string::npos) return std::nullopt;
  if (whole.size() < raw_field.size())
    number.append(".").append(raw_field.substr(whole.size() + point.size()));
  return number;
}

}  // namespace sluice::detail
