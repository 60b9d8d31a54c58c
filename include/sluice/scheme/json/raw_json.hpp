#pragma once

#include <cstddef>
#include <optional>
#include <simdjson.h>
#include <string>
#include <string_view>

#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/text_buffer.hpp>
#include <sluice/support/utf8.hpp>
#include <sluice/value/traits.hpp>

namespace sluice {

namespace detail {

inline bool is_one_json_value(std::string_view text) {
  thread_local simdjson::dom::parser parser;
  if (text.empty() || text.starts_with(byte_order_mark)) return false;
  if (parser.parse(text.data(), text.size()).error() == simdjson::SUCCESS) return true;
  // simdjson rejects an integer of more than 64 bits. Dropping its later digits keeps its form.
  constexpr std::size_t max_digits = 18;
  std::string shortened;
  for (std::size_t digit_count = 0; char const byte : text) {
    digit_count = is_digit(byte) ? digit_count + 1 : 0;
    if (digit_count <= max_digits) shortened += byte;
  }
  return parser.parse(shortened).error() == simdjson::SUCCESS;
}

struct valid_json_tag {};

}  // namespace detail

/// Any one JSON value, as it is written. A `json_lines` sink writes it back unchanged.
class raw_json {
 public:
  raw_json() = default;
  /// Throws `sluice::parse_error` unless `text` is one JSON value.
  explicit raw_json(std::string_view text) : raw_json({}, text) {
    if (!detail::is_one_json_value(text))
      detail::fail<parse_error>("{} is not one JSON value", detail::excerpt(text));
  }
  /// Line ends can only be white space, and become spaces.
  raw_json(detail::valid_json_tag /*tag*/, std::string_view text) : text_(text) {
    if (text.contains('\n') || text.contains('\r'))
      std::replace_if(
          text_.begin(), text_.end(), [](char byte) { return byte == '\n' || byte == '\r'; }, ' ');
  }

  [[nodiscard]] std::string_view text() const { return text_; }

  friend bool operator==(raw_json const&, raw_json const&) = default;

 private:
  std::string text_ = "null";
};

template <>
struct value_traits<raw_json> {
  static std::optional<raw_json> parse(std::string_view raw_field) {
    if (!detail::is_one_json_value(raw_field)) return std::nullopt;
    return from_key(raw_field);
  }
  static std::string expected() { return "one JSON value"; }
  static void print(raw_json const& value, text_buffer& out) { out.append(value.text()); }
  static std::string_view to_key(raw_json const& value) { return value.text(); }
  static raw_json from_key(std::string_view key) { return {{}, key}; }
};

}  // namespace sluice
