#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/schema/schema.hpp>
#include <sluice/scheme/log/log_cursor.hpp>
#include <sluice/scheme/log/log_scheme.hpp>
#include <sluice/support/ascii.hpp>
#include <sluice/support/error.hpp>
#include <sluice/support/utf8.hpp>
#include <sluice/value/cell_reader.hpp>
#include <sluice/value/types.hpp>

// RFC 5424, and RFC 3164 with the variants that daemons write to files:
//   <priority>1 time host application process_id message_id [structured data] message
//   <priority>Mmm dd hh:mm:ss host application[process_id]: message
namespace sluice::detail {

using syslog_fields =
    schema<field<"facility", std::optional<int>>, field<"severity", std::optional<int>>,
           field<"time", std::optional<std::chrono::sys_time<std::chrono::microseconds>>>,
           optional_text<"host">, optional_text<"application">, optional_text<"process_id">,
           optional_text<"message_id">, optional_text<"structured_data">, "message">;

template <class Live>
class syslog_tokenizer {
 public:
  using raw_fields = syslog_fields;
  using line_fields = std::array<std::string_view, raw_fields::size>;

  explicit syslog_tokenizer(field_formats const& formats)
      : day_reader_("time", formats.of("time")) {}

  static no_normalization make_normalizer(arena& /*scratch*/) { return {}; }

  [[gnu::always_inline]] bool tokenize(std::string_view line, line_fields& fields, arena& scratch,
                                       row_error& error_slot) {
    log_cursor cursor(line);
    fields.fill(cursor.get_null());
    if (cursor.skip("<")) {
      if (!read_priority(cursor, fields))
        return reject(line, "a priority from <0> to <191>", error_slot);
      if (cursor.skip("1 "))
        return read_rfc_5424(cursor, fields) ||
               reject(line, "six fields after its version", error_slot);
    }
    if (has_shape(cursor.get_rest(), "0000-00-00T00:00:")) {
      get<"time">(fields) = cursor.take_word();
    } else if (has_shape(cursor.get_rest(), "??? ?0 00:00:00") ||
               has_shape(cursor.get_rest(), "??? 0 00:00:00")) {
      std::string_view const day = cursor.take(cursor.get_rest()[5] == ' ' ? 5 : 6);
      cursor.take(1);
      get<"time">(fields) = cursor.take_word();
      if (has<Live, "time"> && !prepend_day(day, get<"time">(fields), scratch, error_slot))
        return false;
    } else {
      return reject(line, "a time at its start", error_slot);
    }
    read_rfc_3164(cursor, fields);
    return true;
  }

 private:
  struct resolved_day {
    std::uint64_t key = 0;
    std::array<char, std::string_view("2024-12-31T").size()> iso_text{};
  };

  template <literal Name>
  [[gnu::always_inline]] static std::string_view& get(line_fields& fields) {
    return fields[field_index<raw_fields, Name>];
  }

  /// Whether `text` starts with `shape`, where `0` stands for a digit and `?` for any
  /// byte.
  template <std::size_t Size>
  [[gnu::always_inline]] static bool has_shape(std::string_view text,
                                               char const (&shape)[Size]) {  // NOLINT(*-c-arrays)
    if (text.size() < Size - 1) return false;
    bool matches = true;
#pragma GCC unroll 32
    for (std::size_t index = 0; index + 1 < Size; ++index) {
      char const letter = text[index];
      matches &=
          shape[index] == '0' ? is_digit(letter) : shape[index] == '?' || shape[index] == letter;
    }
    return matches;
  }

  [[gnu::always_inline]] static bool read_priority(log_cursor& cursor, line_fields& fields) {
    static constexpr auto numbers = [] {
      std::array<char, 48 + padding> digits{};
      for (std::size_t number = 0; number < 24; ++number) {
        digits[2 * number] = static_cast<char>('0' + number / 10);
        digits[2 * number + 1] = static_cast<char>('0' + number % 10);
      }
      return digits;
    }();
    std::string_view const digits = cursor.take_until<'>'>();
    std::uint64_t priority = 0;
    if (digits.size() > 3 || !read_digits(digits.data(), digits.size(), priority) || priority > 191)
      return false;
    get<"facility">(fields) = {&numbers[2 * (priority / 8)], 2};
    get<"severity">(fields) = {&numbers[2 * (priority % 8)], 2};
    return cursor.skip(">");
  }

  [[gnu::always_inline]] static bool read_rfc_5424(log_cursor& cursor, line_fields& fields) {
    get<"time">(fields) = empty_if_dash(cursor.take_word());
    get<"host">(fields) = empty_if_dash(cursor.take_word());
    get<"application">(fields) = empty_if_dash(cursor.take_word());
    get<"process_id">(fields) = empty_if_dash(cursor.take_word());
    get<"message_id">(fields) = empty_if_dash(cursor.take_word());
    if (!cursor.skip("-")) {
      char const* const start = cursor.get_rest().data();
      do {
        if (!skip_element(cursor)) return false;
      } while (cursor.get_rest().starts_with('['));
      get<"structured_data">(fields) = {start, cursor.get_rest().data()};
    }
    if (!cursor.is_at_end() && !cursor.skip(" ")) return false;
    cursor.skip(byte_order_mark);
    get<"message">(fields) = cursor.get_rest();
    return true;
  }

  /// Skips `[id name="value" …]`.
  [[gnu::always_inline]] static bool skip_element(log_cursor& cursor) {
    if (!cursor.skip("[")) return false;
    std::string_view value;
    bool has_escape = false;
    for (cursor.take_until<'"', ']'>(); cursor.skip("\""); cursor.take_until<'"', ']'>()) {
      if (!cursor.take_quoted(value, has_escape)) return false;
    }
    return cursor.skip("]");
  }

  /// The host may be missing, and so may the tag, which ends with a colon.
  [[gnu::always_inline]] static void read_rfc_3164(log_cursor& cursor, line_fields& fields) {
    log_cursor after = cursor;
    std::string_view word = after.take_word();
    if (!word.ends_with(':') || word.ends_with("::")) {
      get<"host">(fields) = word;
      cursor = after;
      word = after.take_word();
    }
    if (word.ends_with(':')) {
      log_cursor tag(word.substr(0, word.size() - 1));
      get<"application">(fields) =
          word.ends_with("]:") ? tag.take_until<'['>() : tag.take(word.size());
      if (tag.skip("[")) get<"process_id">(fields) = tag.take(tag.get_rest().size() - 1);
      cursor = after;
    }
    get<"message">(fields) = cursor.get_rest();
  }

  /// Turns `time`, a time of day, into an ISO time on `day`, which has no year.
  [[gnu::always_inline]] bool prepend_day(std::string_view day, std::string_view& time,
                                          arena& scratch, row_error& error_slot) {
    // Its five or six bytes, with zeros after them.
    std::uint64_t const key = load(day.data()) & load(get_prefix_mask(day.size()));
    resolved_day& known = known_days_[get_day_index(day)];
    if (key != known.key) [[unlikely]] {
      if (!resolve_day(day, known, error_slot)) return false;
      known.key = key;
    }
    char* const text = scratch.allocate(known.iso_text.size() + time.size());
    std::memcpy(text, known.iso_text.data(), known.iso_text.size());
    copy_padded(time, text + known.iso_text.size());
    time = {text, known.iso_text.size() + time.size()};
    return true;
  }

  /// No two days share an index: the sum of the last two letters tells the months apart.
  [[gnu::always_inline]] static std::size_t get_day_index(std::string_view day) {
    int const number = 10 * (day[day.size() - 2] & 3) + (day.back() & 15);
    return static_cast<std::size_t>(((day[1] + day[2]) & 31) << 5 | (number & 31));
  }

  [[gnu::noinline]] bool resolve_day(std::string_view day, resolved_day& result,
                                     row_error& error_slot) {
    auto const resolved = day_reader_.read<date_as<"MMM d">>(day, error_slot);
    if (error_slot.any()) return false;
    text_buffer printed;
    value_traits<date>::print(date(resolved), printed);
    printed.push_back('T');
    printed.view().copy(result.iso_text.data(), result.iso_text.size());
    return true;
  }

  [[gnu::cold]] static bool reject(std::string_view line, char const* expected,
                                   row_error& error_slot) {
    error_slot.set_reason(
        format_message("{} is not a syslog message, which has {}", excerpt(line), expected));
    return false;
  }

  cell_reader day_reader_;
  std::vector<resolved_day> known_days_ = std::vector<resolved_day>(32UZ * 32);
};

}  // namespace sluice::detail
