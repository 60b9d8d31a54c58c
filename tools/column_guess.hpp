#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <sluice/sluice.hpp>
#include <sluice/support/fmt.hpp>

#include "declaration.hpp"

// The type of a column, from its values. What could be read in two ways, or what a type would
// change, stays text.
namespace declare {

namespace detail = sluice::detail;

using value_list = std::vector<std::string>;

inline constexpr std::array<std::string_view, 8> null_spellings{"NA",   "N/A",  "n/a", "#N/A",
                                                                "NULL", "null", "\\N", "-"};

struct column_guess {
  std::string type{};  ///< Empty for text.
  /// It is null for text, and for a date pattern, whose type cannot be made at run time.
  detail::field_validator validator = nullptr;
  std::string note{};
  sluice::cell_format format{};
};

template <class T>
column_guess make_guess(std::string type) {
  return {std::move(type), detail::can_convert<std::optional<T>>};
}

template <class T>
bool all_parse_as(value_list const& values) {
  return std::ranges::all_of(values, [](std::string_view value) {
    return sluice::value_traits<T>::parse(value).has_value();
  });
}

inline bool any_contains(value_list const& values, std::string_view part) {
  return std::ranges::any_of(values,
                             [part](std::string_view value) { return value.contains(part); });
}

/// The digits after the point of a number that has no exponent.
inline std::size_t count_decimals(std::string_view number) {
  return number.contains('.') ? number.size() - number.find('.') - 1 : 0;
}

/// Whether a number is spelled as only a code would be: `007`, `+81` or `12E3`.
inline bool is_code(std::string_view number) {
  std::size_t const exponent = number.find_first_of("eE");
  return (number.size() > 1 && number[0] == '0' && detail::is_digit(number[1])) ||
         (number.starts_with('+') && !number.contains('.')) ||
         (exponent != std::string_view::npos && detail::all_digits(number.substr(0, exponent)) &&
          detail::all_digits(number.substr(exponent + 1)));
}

/// Whether the point, which some value has, always stands as it would between thousands.
inline bool may_be_grouped(value_list const& numbers) {
  return any_contains(numbers, ".") && std::ranges::all_of(numbers, [](std::string_view number) {
           return !number.contains('.') ||
                  (count_decimals(number) == 3 && number.size() <= 8 && !number.starts_with('0'));
         });
}

inline column_guess make_decimal_guess(std::size_t scale) {
  using sluice::decimal;
  static constexpr std::array validators{detail::can_convert<std::optional<decimal<1>>>,
                                         detail::can_convert<std::optional<decimal<2>>>,
                                         detail::can_convert<std::optional<decimal<3>>>,
                                         detail::can_convert<std::optional<decimal<4>>>};
  return {fmt::format("decimal<{}>", scale), validators.at(scale - 1)};
}

/// For values that are all plain numbers. Unless they `may_be_codes`, their spelling is of no
/// account.
inline column_guess guess_number(value_list const& numbers, bool may_be_codes) {
  auto const any = [&](auto test) { return std::ranges::any_of(numbers, test); };
  if (may_be_codes && any(is_code))
    return {.note = "digits, which a number would not keep as they are"};
  if (any([](std::string_view number) {
        return number.find_first_of("eEnN") != std::string_view::npos;
      }))
    return make_guess<double>("double");
  std::size_t scale = 0;
  for (std::string_view const number : numbers) scale = std::max(scale, count_decimals(number));
  if (scale == 0 && !any_contains(numbers, ".")) {
    return all_parse_as<std::int64_t>(numbers)
               ? make_guess<std::int64_t>("std::int64_t")
               : column_guess{.note = "too many digits for an integer"};
  }
  bool const has_one_scale = !any([scale](std::string_view number) {
    return number.contains('.') && count_decimals(number) != scale;
  });
  if (has_one_scale && scale >= 1 && scale <= 4 && !any([scale](std::string_view number) {
        return std::min(number.find('.'), number.size()) + scale > 18;
      }))
    return make_decimal_guess(scale);
  if (may_be_codes && !has_one_scale && any([](std::string_view number) {
        return count_decimals(number) > 1 && number.ends_with('0');
      }))
    return {.note = "double, unless 1.10 and 1.1 are different codes"};
  if (any([](std::string_view number) { return std::min(number.find('.'), number.size()) > 15; }))
    return {.note = "too many digits for a double"};
  return make_guess<double>("double");
}

/// The type of the values, if they are all numbers with these marks.
inline std::optional<column_guess> guess_marked_number(value_list const& values, char decimal_mark,
                                                       std::string_view thousands_mark,
                                                       std::string_view currency) {
  sluice::cell_format format;
  if (decimal_mark != '.') format.decimal_mark = decimal_mark;
  if (any_contains(values, thousands_mark)) format.thousands_mark = thousands_mark;
  if (!currency.empty()) format.currency = currency;
  value_list numbers;
  for (std::string const& value : values) {
    numbers.push_back(detail::plain_number(value, format).value_or(""));
    if (!sluice::value_traits<double>::parse(numbers.back()) || is_code(numbers.back()))
      return std::nullopt;
  }
  column_guess guess = guess_number(numbers, false);
  guess.format = format;
  return guess;
}

inline column_guess guess_formatted_number(value_list const& values) {
  // Such as `(1)` and `2-`, if no plain amount shows that they are negative ones.
  if (std::ranges::all_of(values, [](std::string_view value) {
        return (value.starts_with('(') || value.ends_with('-')) &&
               value.find_first_of(".,") == std::string_view::npos;
      }))
    return {};
  auto const find_any = [&](auto const& candidates, std::string_view fallback) {
    auto const found = std::ranges::find_if(
        candidates, [&](std::string_view each) { return any_contains(values, each); });
    return found == candidates.end() ? fallback : *found;
  };
  std::string_view const currency = find_any(detail::currency_signs, "");
  auto const with_point = guess_marked_number(values, '.', ",", currency);
  // Points alone may be those of addresses or versions.
  bool const may_have_comma =
      any_contains(values, ",") || (any_contains(values, ".") && !currency.empty());
  auto const with_comma =
      may_have_comma ? guess_marked_number(values, ',', ".", currency) : std::nullopt;
  if (with_point && with_comma)
    return {.note = "numbers, if you set .decimal_mark or .thousands_mark"};
  if (with_point || with_comma) return with_point ? *with_point : *with_comma;
  // Spaces alone may be those of telephone numbers.
  if (!may_have_comma && !any_contains(values, ".")) return {};
  constexpr auto other_marks = std::to_array<std::string_view>({"'", "’", "\u00A0", "\u202F", " "});
  return guess_marked_number(values, any_contains(values, ",") ? ',' : '.',
                             find_any(other_marks, " "), currency)
      .value_or(column_guess{});
}

inline bool all_match_pattern(value_list const& values, std::string const& spelling) {
  detail::date_pattern const pattern(spelling);
  return std::ranges::all_of(values, [&](std::string_view value) {
    auto const parts = detail::date_reader::read(pattern, value, 0);
    std::chrono::sys_time<std::chrono::microseconds> time;
    return parts && parts->year >= 1000 && parts->to_time(time);
  });
}

inline std::optional<column_guess> guess_date_pattern(value_list const& values) {
  std::vector<std::string> types;
  for (std::string const day : {"yyyy-MM-dd", "yyyy/MM/dd", "dd.MM.yyyy", "dd/MM/yyyy",
                                "MM/dd/yyyy", "dd-MM-yyyy", "MM-dd-yyyy"}) {
    std::vector<std::string> patterns{day, day + " hh:mm a", day + " hh:mm:ss a"};
    for (char const* const joint : {" ", "'T'"}) {
      for (char const* const clock :
           {"HH:mm", "HH:mm:ss", "HH:mm:ss.SSS", "HH:mm:ss.SSSSSS", "HH:mm:ss.SSSSSSSSS"}) {
        for (char const* const offset : {"", "XXX", " XXX"})
          patterns.push_back(fmt::format("{}{}{}{}", day, joint, clock, offset));
      }
    }
    auto const match = std::ranges::find_if(
        patterns, [&](auto const& each) { return all_match_pattern(values, each); });
    if (match != patterns.end())
      types.push_back(fmt::format("{}<\"{}\">", *match == day ? "date_as" : "timestamp", *match));
  }
  if (types.empty()) return std::nullopt;
  return types.size() == 1 ? column_guess{types[0]}
                           : column_guess{.note = fmt::format("{} or {}", types[0], types[1])};
}

/// The type of the values, if they are all dates or times.
inline std::optional<column_guess> guess_time(value_list const& values) {
  using instant = std::chrono::sys_time<std::chrono::microseconds>;
  if (all_parse_as<sluice::date>(values) && !any_contains(values, ":"))
    return make_guess<sluice::date>("date");
  if (all_parse_as<sluice::time_of_day>(values))
    return make_guess<sluice::time_of_day>("time_of_day");
  if (auto guess = guess_date_pattern(values)) return guess;
  if (all_parse_as<instant>(values))
    return make_guess<instant>("std::chrono::sys_time<std::chrono::microseconds>");
  return std::nullopt;
}

/// The type of the values, unless it depends on a `cell_format`. They are trimmed, and not null.
inline std::optional<column_guess> guess_unformatted_type(value_list const& values) {
  if (values.empty()) return column_guess{.note = "empty in the sample"};
  bool const has_digit = std::ranges::any_of(
      values, [](std::string_view value) { return std::ranges::any_of(value, detail::is_digit); });
  if (has_digit && all_parse_as<double>(values)) {
    if (!may_be_grouped(values) || std::ranges::any_of(values, is_code))
      return guess_number(values, true);
    column_guess guess = make_guess<double>("double");
    guess.note = "unless the point is a .thousands_mark";
    return guess;
  }
  if (all_parse_as<bool>(values) &&
      std::ranges::any_of(values, [](std::string_view value) { return value.size() > 1; }))
    return make_guess<bool>("bool");
  return has_digit ? guess_time(values) : column_guess{};
}

/// The type and the format of the values. A column of another type than text may have spellings of
/// null.
inline column_guess guess_column(value_list values) {
  std::vector<std::string> null_values;
  for (std::string_view const spelling : null_spellings) {
    if (std::erase(values, spelling) != 0) null_values.emplace_back(spelling);
  }
  auto const unformatted = guess_unformatted_type(values);
  column_guess guess = unformatted ? *unformatted : guess_formatted_number(values);
  if (guess.type.empty()) return {.note = guess.note};
  guess.format.null_values = null_values;
  return guess;
}

inline declared_field make_field(std::string name, column_guess const& guess, bool has_null) {
  sluice::cell_format const& format = guess.format;
  declared_field field{std::move(name), guess.type, has_null || !format.null_values.empty(),
                       guess.note};
  std::vector<std::string> literals(format.null_values.size());
  std::ranges::transform(format.null_values, literals.begin(), format_literal);
  if (!literals.empty())
    field.format_options.push_back(fmt::format(".null_values = {{{}}}", fmt::join(literals, ", ")));
  for (auto const& [option, mark] : {std::pair{".decimal_mark", format.decimal_mark.view()},
                                     {".thousands_mark", format.thousands_mark.view()},
                                     {".currency", format.currency.view()}}) {
    if (!mark.empty())
      field.format_options.push_back(fmt::format(
          "{} = {}", option,
          mark == "," || mark == "." ? fmt::format("'{}'", mark) : format_literal(mark)));
  }
  return field;
}

}  // namespace declare
