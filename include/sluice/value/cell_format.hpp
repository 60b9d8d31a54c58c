#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace sluice {

/// An option's text, written as `';'` or `";"`.
class symbol {
 public:
  symbol() = default;
  symbol(char letter) : text_(1, letter), is_specified_(true) {}
  symbol(char const* text) : text_(text), is_specified_(true) {}
  symbol(std::string_view text) : text_(text), is_specified_(true) {}
  symbol(std::string text) : text_(std::move(text)), is_specified_(true) {}

  [[nodiscard]] std::string_view view() const { return text_; }
  /// The text, or `usual` if the option was left out.
  [[nodiscard]] std::string_view view_or(std::string_view usual) const {
    return is_specified_ ? view() : usual;
  }
  [[nodiscard]] auto get_state() const { return std::tie(text_, is_specified_); }

  [[nodiscard]] bool is_given() const { return is_specified_; }

 private:
  std::string text_;
  bool is_specified_ = false;
};

/// How fields spell their values. Give the members in this order.
struct cell_format {
  /// Further spellings of null, such as `NA`. They apply to optional fields only.
  std::vector<std::string> null_values{};
  symbol decimal_mark{};    ///< `.` unless given.
  symbol thousands_mark{};  ///< None unless given.
  symbol currency{};        ///< A sign that may stand before or after a number.
  /// The year of dates whose pattern has none.
  std::optional<unsigned> year{};
  /// In its place: such a date gets the latest year that puts it on or before this day.
  std::optional<std::chrono::sys_days> reference_date{};
  /// In an optional text field, an empty value is empty text. Only `null_values` are null.
  bool keeps_empty_text = false;

  [[nodiscard]] auto get_state() const {
    return std::tie(null_values, decimal_mark, thousands_mark, currency, year, reference_date,
                    keeps_empty_text);
  }
};

namespace detail {

/// `general`, with the members that `particular` gives instead of its own.
cell_format overlaid(cell_format general, cell_format const& particular);

/// A number in `format`, respelt with a point and nothing else.
std::optional<std::string> plain_number(std::string_view raw_field, cell_format const& format);

}  // namespace detail
}  // namespace sluice
