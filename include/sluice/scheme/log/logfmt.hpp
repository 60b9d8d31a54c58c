#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <utility>

#include <sluice/schema/schema.hpp>
#include <sluice/scheme/log/log_cursor.hpp>
#include <sluice/scheme/log/log_escapes.hpp>
#include <sluice/scheme/log/log_scheme.hpp>
#include <sluice/scheme/log/logfmt_keys.hpp>
#include <sluice/support/bytes.hpp>
#include <sluice/support/error.hpp>

// Pairs of a key and a value, which is in quotes if it has a space: level=info message="it works"
namespace sluice::detail {

/// Removes quotes once nulls have been looked for, so that `""` is empty text.
struct logfmt_normalizer {
  static void trim(raw_column /*raw_fields*/) {}

  void unquote_and_unguard(raw_column raw_fields, bool /*is_number*/) const {
    for (std::size_t row = 0; row < raw_fields.count; ++row) {
      if (!raw_fields[row].starts_with('"')) continue;
      std::string_view const text = raw_fields[row].substr(1, raw_fields[row].size() - 2);
      raw_fields.set(row, any_byte(text, [](byte_vector bytes) { return bytes == '\\'; })
                              ? unescape_log_text(text, true, scratch)
                              : text);
    }
  }

  arena& scratch;
};

template <class Live>
class logfmt_tokenizer;

template <class... Columns>
class logfmt_tokenizer<columns<Columns...>> {
 public:
  using raw_fields = columns<Columns...>;
  using line_fields = std::array<std::string_view, raw_fields::size>;

  explicit logfmt_tokenizer(field_formats const& /*formats*/) {}

  static logfmt_normalizer make_normalizer(arena& scratch) { return {scratch}; }

  [[gnu::always_inline]] static bool tokenize(std::string_view line, line_fields& fields,
                                              arena& /*scratch*/, row_error& error_slot) {
    if (!tokenize_regular(line, fields)) [[unlikely]] {
      // A copy, so that the caller's can stay in registers.
      line_fields found{};
      if (!tokenize_each_pair(line, found, error_slot)) return false;
      fields = found;
    }
    return (check_presence<Columns>(line, fields, error_slot) && ...);
  }

  /// Reads only the pairs of the `Columns`. Returns false for an irregular line or a repeated key.
  [[gnu::always_inline]] static bool tokenize_regular(std::string_view line, line_fields& fields) {
    logfmt_key_scanner scanner(line);
    for (std::size_t offset = 0; offset <= line.size(); offset += 64) {
      [[maybe_unused]] std::uint64_t const starts = scanner.find_key_starts(offset);
      if (!(find_pair<Columns>(line, offset, starts, fields) && ...)) return false;
    }
    return scanner.is_regular();
  }

  [[gnu::noinline]] static bool tokenize_each_pair(std::string_view line, line_fields& fields,
                                                   row_error& error_slot) {
    log_cursor cursor(line);
    bool has_pair = false;
    while (!cursor.is_at_end()) {
      std::string_view const key = cursor.take_until<'=', ' ', '\t', '"'>();
      std::string_view value;
      if (cursor.skip("=")) {
        has_pair = true;
        if (key.empty() || !read_value(cursor, value)) return reject(line, error_slot);
      }
      if (!cursor.is_at_end() && !is_space(cursor.take(1)[0])) return reject(line, error_slot);
      if (!(set_field<Columns>(key, value, fields, error_slot) && ...)) return false;
    }
    return has_pair || reject(line, error_slot);
  }

 private:
  /// The value of a `bool` whose key stands alone.
  static std::string_view get_true() {
    static constexpr std::array<char, 4 + padding> text{'t', 'r', 'u', 'e'};
    return {text.data(), 4};
  }

  /// Sets the field of `Column`, if its key is at one of the `starts` in the 64 bytes from
  /// `offset`.
  template <class Column>
  [[gnu::always_inline]] static bool find_pair(std::string_view line, std::size_t offset,
                                               std::uint64_t starts, line_fields& fields) {
    constexpr std::string_view name = Column::name.view();
    if constexpr (name.empty() || name.find_first_of("= \"") != std::string_view::npos) {
      return true;
    } else {
      starts &= inline_bytes::equal(line.data() + offset, name.front());
      for (; starts != 0; starts &= starts - 1) {
        log_cursor cursor(line);
        cursor.take(offset + static_cast<std::size_t>(std::countr_zero(starts)));
        if (!cursor.skip(name) || !cursor.skip("=")) continue;
        std::string_view& field = fields[field_index<raw_fields, Column::name>];
        if (field.data() != nullptr || !read_value(cursor, field)) return false;
      }
      return true;
    }
  }

  /// With its quotes.
  [[gnu::always_inline]] static bool read_value(log_cursor& cursor, std::string_view& value) {
    if (!cursor.skip("\"")) {
      value = cursor.take_until<' ', '\t'>();
      return true;
    }
    bool has_escape = false;
    if (!cursor.take_quoted(value, has_escape)) return false;
    value = {value.data() - 1, value.size() + 2};
    return true;
  }

  template <class Column>
  [[gnu::always_inline]] static bool set_field(std::string_view key, std::string_view value,
                                               line_fields& fields, row_error& error_slot) {
    if (key != Column::name.view()) return true;
    if (value.data() == nullptr) {
      if constexpr (!std::is_same_v<plain_t<typename Column::type>, bool>) return true;
      value = get_true();
    }
    if (std::exchange(fields[field_index<raw_fields, Column::name>], value).data() == nullptr)
      return true;
    report(Column::name.view(), "is repeated, so its value is not clear", error_slot);
    return false;
  }

  template <class Column>
  [[gnu::always_inline]] static bool check_presence(std::string_view line, line_fields& fields,
                                                    row_error& error_slot) {
    std::string_view& field = fields[field_index<raw_fields, Column::name>];
    if (field.data() != nullptr) return true;
    field = {line.data(), 0};
    if constexpr (!is_nullable<typename Column::type>)
      report(Column::name.view(), "is missing. If it may be, declare the field as std::optional",
             error_slot);
    return is_nullable<typename Column::type>;
  }

  [[gnu::cold]] static void report(std::string_view key, char const* problem,
                                   row_error& error_slot) {
    error_slot.set_reason(format_message("the key {} {}", excerpt(key), problem), key);
  }

  [[gnu::cold]] static bool reject(std::string_view line, row_error& error_slot) {
    error_slot.set_reason(format_message(
        R"({} is not logfmt, which has key=value or key="value", with spaces between)",
        excerpt(line)));
    return false;
  }
};

}  // namespace sluice::detail
