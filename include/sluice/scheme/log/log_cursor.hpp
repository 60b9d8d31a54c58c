#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include <sluice/support/bytes.hpp>

namespace sluice::detail {

/// Takes the fields of a padded line of a log from its front. Every result is padded too.
class log_cursor {
 public:
  explicit log_cursor(std::string_view line) : rest_(line) {}

  [[nodiscard]] std::string_view get_rest() const { return rest_; }
  [[nodiscard]] bool is_at_end() const { return rest_.empty(); }

  /// An empty field, which an optional one reads as null.
  [[nodiscard]] std::string_view get_null() const { return {rest_.data(), 0}; }

  [[gnu::always_inline]] bool skip(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  [[gnu::always_inline]] std::string_view take(std::size_t size) {
    std::string_view const field(rest_.data(), std::min(size, rest_.size()));
    rest_.remove_prefix(field.size());
    return field;
  }

  /// The text up to the first of `Stops`, or all of it.
  template <char... Stops>
  [[gnu::always_inline]] std::string_view take_until() {
    return take(find_byte(rest_, [](byte_vector bytes) { return ((bytes == Stops) | ...); }));
  }

  /// The text up to a space, which it skips.
  [[gnu::always_inline]] std::string_view take_word() {
    std::string_view const word = take_until<' '>();
    take(1);
    return word;
  }

  /// After an opening quote: takes the text up to the closing one, and skips that. A backslash
  /// escapes a byte. Returns false if there is none.
  [[gnu::always_inline]] bool take_quoted(std::string_view& text, bool& has_escape) {
    char const* const start = rest_.data();
    for (take_until<'"', '\\'>(); rest_.starts_with('\\'); take_until<'"', '\\'>()) {
      has_escape = true;
      take(2);
    }
    text = {start, rest_.data()};
    return skip("\"");
  }

 private:
  std::string_view rest_;
};

/// Logs write `-` for a missing value.
[[gnu::always_inline]] inline std::string_view empty_if_dash(std::string_view field) {
  return {field.data(), field == "-" ? 0 : field.size()};
}

}  // namespace sluice::detail
