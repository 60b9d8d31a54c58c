#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <sluice/scheme/log/access_log.hpp>
#include <sluice/scheme/log/logfmt.hpp>
#include <sluice/scheme/log/syslog.hpp>

// Writes text into a line of each log format, as its writers do, and reads it back.
namespace testing {

using raw_log_fields = std::optional<std::vector<std::string>>;

/// Nothing if the line is rejected.
template <class Tokenizer>
raw_log_fields tokenize_log_line(std::string const& line) {
  std::string const padded = line + std::string(sluice::detail::padding, '"');
  sluice::detail::arena scratch;
  sluice::row_error error_slot;
  typename Tokenizer::line_fields fields;
  if (!Tokenizer(sluice::cell_format{.year = 2024})
           .tokenize({padded.data(), line.size()}, fields, scratch, error_slot))
    return std::nullopt;
  std::vector<std::string> texts;
  for (std::string_view const field : fields) {
    char const* start = field.data();
    std::uint64_t size = field.size();
    Tokenizer::make_normalizer(scratch).unquote_and_unguard({&start, &size, 1}, false);
    texts.emplace_back(start, size);
  }
  return texts;
}

using full_access_log_tokenizer =
    sluice::detail::access_log_tokenizer<sluice::detail::access_log_fields>;
using full_syslog_tokenizer = sluice::detail::syslog_tokenizer<sluice::detail::syslog_fields>;
using two_key_logfmt_tokenizer = sluice::detail::logfmt_tokenizer<sluice::schema<"a", "b">>;

/// In quotes, with a backslash before each quote and backslash, or else in nginx's way.
inline std::string quote_for_log(std::string const& text, bool is_hexadecimal) {
  std::string quoted = "\"";
  for (char const c : text) {
    quoted += c == '"'    ? (is_hexadecimal ? R"(\x22)" : R"(\")")
              : c == '\\' ? (is_hexadecimal ? R"(\x5C)" : R"(\\)")
                          : std::string(1, c);
  }
  return quoted + '"';
}

/// Whether the vector scan of a logfmt line declines it, or gives what reading each pair does.
inline bool do_logfmt_tokenizers_agree(std::string const& line) {
  using tokenizer = sluice::detail::logfmt_tokenizer<sluice::schema<"a", "ab">>;
  std::string const padded = line + std::string(sluice::detail::padding, '=');
  std::string_view const text(padded.data(), line.size());
  tokenizer::line_fields actual;
  tokenizer::line_fields expected;
  sluice::row_error error_slot;
  return !tokenizer::tokenize_regular(text, actual) ||
         (tokenizer::tokenize_each_pair(text, expected, error_slot) && actual == expected &&
          std::ranges::equal(actual, expected, {}, &std::string_view::data,
                             &std::string_view::data));
}

/// The line whose fields do not read back, or nothing. `first` and `second` are any text.
inline std::optional<std::string> find_misread_log_line(std::string const& first,
                                                        std::string const& second) {
  bool const is_hexadecimal = first.size() % 2 == 0;
  std::string const path = "/" + first;
  std::string const request = "GET " + path + " HTTP/1.1";
  std::string const time = "01/May/2024:10:00:00 +0200";
  std::string line = "::1 - a b [" + time + "] " + quote_for_log(request, is_hexadecimal) +
                     " 200 - " + quote_for_log(second, is_hexadecimal) + R"( "-" )" + first;
  if (tokenize_log_line<full_access_log_tokenizer>(line) !=
      std::vector<std::string>{"", "::1", "", "a b", time, request, "GET", path, "HTTP/1.1", "200",
                               "", second == "-" ? "" : second, "", first})
    return line;

  std::string const data = "[id a=" + quote_for_log(first, false) + "][other]";
  line = "<165>1 - host app - ID47 " + data + " \xEF\xBB\xBF" + second;
  if (tokenize_log_line<full_syslog_tokenizer>(line) !=
      std::vector<std::string>{"20", "05", "", "host", "app", "", "ID47", data, second})
    return line;

  line = "Feb  9 10:00:00 host app[7]: " + first;
  if (tokenize_log_line<full_syslog_tokenizer>(line) !=
      std::vector<std::string>{"", "", "2024-02-09T10:00:00", "host", "app", "7", "", "", first})
    return line;

  line = "b=" + quote_for_log(second, is_hexadecimal) +
         " flag  other=" + quote_for_log(first, false) +
         " a=" + quote_for_log(first, is_hexadecimal);
  if (tokenize_log_line<two_key_logfmt_tokenizer>(line) != std::vector{first, second}) return line;
  return std::nullopt;
}

}  // namespace testing
