#pragma once

#include <sluice/support/error.hpp>
#include <sluice/support/linkage.hpp>
#include <sluice/value/cell_reader.hpp>
#include <sluice/value/datetime/date_parts.hpp>

namespace sluice::detail {

/// The option that might read a field which is no plain number.
[[gnu::cold]] inline std::string_view suggest_number_option(std::string_view raw_field,
                                                            cell_format const& format) {
  for (std::string_view const sign : currency_signs) {
    if (sign != format.currency.view() && raw_field.find(sign) != std::string_view::npos)
      return ". To read a currency sign, set .currency";
  }
  // Marks matter only among the digits.
  raw_field = raw_field.substr(0, raw_field.find_last_of("0123456789") + 1);
  auto const holds = [raw_field](std::string_view any) {
    return raw_field.find_first_of(any) != std::string_view::npos;
  };
  if (format.thousands_mark.is_given()) {
    return holds(".,") ? ". Check it against .decimal_mark and .thousands_mark, which must stand "
                         "between groups of digits"
                       : "";
  }
  if (holds(",") && format.decimal_mark.view() != ",") {
    return ". To read a comma, set .decimal_mark = ',' (as in 1,5) or .thousands_mark = ',' (as in "
           "1,234)";
  }
  if (holds(" '\xC2\xE2") || std::count(raw_field.begin(), raw_field.end(), '.') > 1) {
    return ". To read grouped digits, set .thousands_mark";
  }
  return holds(".") ? ". If the point is not the decimal mark, set .thousands_mark; if it is, "
                      "check the field's type"
                    : "";
}

}  // namespace sluice::detail

namespace sluice {

SLUICE_INLINE cell_reader::cell_reader(std::string_view field, cell_format format)
    : field_(field),
      format_(std::move(format)),
      has_point_(format_.decimal_mark.view_or(".") == ".") {
  for (std::string const& spelling : format_.null_values)
    null_sizes_ |= std::uint64_t{1} << spelling.size() % 64;
  if (format_.decimal_mark.view_or(".").empty() ||
      format_.decimal_mark.view_or(".") == format_.thousands_mark.view()) {
    detail::fail("field {}: set .decimal_mark to a mark that differs from .thousands_mark",
                 detail::excerpt(field));
  }
  if (format_.year > 9999) detail::fail(".year must be from 0 to 9999");
  if (format_.reference_date && (format_.year || !detail::is_printable(*format_.reference_date)))
    detail::fail(
        ".reference_date must be in the years 0 to 9999, and cannot be set together with .year");
}

SLUICE_INLINE std::string cell_reader::describe_invalid_field(std::string_view raw_field,
                                                              std::string const& expected,
                                                              bool is_number,
                                                              bool lacks_year) const {
  auto const about = [&](std::string_view words, std::string_view more = "",
                         std::string_view suggestion = "") {
    return detail::format_message("{}{}{}{}{}",
                                  field_.empty() ? "" : "field " + detail::excerpt(field_) + ": ",
                                  detail::excerpt(raw_field), words, more, suggestion);
  };
  if (detail::trimmed(raw_field).empty())
    return about(" is empty. If values may be missing, declare the field as std::optional");
  if (lacks_year)
    return about(
        " has no year. Set .reference_date to the day of the last record or a later one, or give "
        "one .year for all");
  std::string_view suggestion = is_number ? detail::suggest_number_option(raw_field, format_) : "";
  if (std::none_of(raw_field.begin(), raw_field.end(), detail::is_digit)) {
    suggestion = ". If it means a missing value, list it in .null_values of a std::optional field";
  }
  return about(" is not ", expected, suggestion);
}

}  // namespace sluice
