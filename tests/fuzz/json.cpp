// Each line through the templates of the lines before it, against simdjson alone. The end of an
// array's element is checked against a byte-at-a-time scan.
#include <cstddef>
#include <cstdint>
#include <sstream>
#include <string>

#include "fuzzing.hpp"
#include "json_outcome.hpp"

namespace {

std::size_t find_delimiter_plainly(std::string const& text) {
  bool is_in_string = false;
  bool is_escaped = false;
  for (std::size_t index = 0, depth = 0; index < text.size(); ++index) {
    char const c = text[index];
    if (c == '"' && !is_escaped) is_in_string = !is_in_string;
    is_escaped = c == '\\' && !is_escaped;
    if (is_in_string) continue;
    if (c == '[' || c == '{') ++depth;
    bool const is_closing = c == ']' || c == '}';
    if (depth == 0 && (is_closing || c == ',')) return index;
    if (is_closing) --depth;
  }
  return text.size();
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  std::string const text(data, data + size);
  std::string const padded = text + std::string(sluice::detail::padding, ']');
  fuzzing::require(sluice::detail::find_json_delimiter<true>({padded.data(), size}) ==
                       find_delimiter_plainly(text),
                   "the delimiters differ");
  // The scanner rejects any other text first.
  if (!simdjson::validate_utf8(text)) return 0;

  auto learning = testing::make_json_fields();
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    auto fresh = testing::make_json_fields();
    std::string const expected = testing::describe_json_outcome(fresh, line);
    fuzzing::require(testing::describe_json_outcome(learning, line) == expected, expected);
  }
  return 0;
}
