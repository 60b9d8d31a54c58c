// The tokenizers of logs, on any line and on lines that hold any text.
#include <cstddef>
#include <cstdint>
#include <string>

#include <sluice/scheme/field_formats.ipp>
#include <sluice/support/arena.ipp>
#include <sluice/support/utf8.hpp>

#include "fuzzing.hpp"
#include "log_round_trip.hpp"

namespace {

bool is_utf8(std::string const& text) {
  std::string const padded = text + std::string(sluice::detail::padding, ' ');
  return sluice::detail::find_bad_utf8{{padded.data(), text.size()}, true}
             .run<sluice::detail::portable_bytes>() == std::string::npos;
}

template <class Tokenizer>
void check_fields(std::string const& line) {
  auto const fields = testing::tokenize_log_line<Tokenizer>(line);
  if (fields && is_utf8(line))
    fuzzing::require(std::ranges::all_of(*fields, is_utf8), "a field is not UTF-8");
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  std::string const line(data, data + size);
  check_fields<testing::full_access_log_tokenizer>(line);
  check_fields<testing::full_syslog_tokenizer>(line);
  check_fields<testing::two_key_logfmt_tokenizer>(line);
  fuzzing::require(testing::do_logfmt_tokenizers_agree(line), "the logfmt tokenizers differ");
  auto const misread =
      testing::find_misread_log_line(line.substr(0, size / 2), line.substr(size / 2));
  fuzzing::require(!misread, misread.value_or(""));
  return 0;
}
