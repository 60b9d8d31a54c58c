// The dump formats against a plain reader and their own writer, the repair of UTF-8 against a plain
// decoder, and each layout option under two morsel sizes. The first three bytes choose how to read.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include <sluice/sluice.hpp>
#include <sluice/tap/compression/coding.hpp>

#include "fuzzing.hpp"
#include "memory_taps.hpp"
#include "plain_dumps.hpp"
#include "plain_readers.hpp"

using namespace sluice;
using fuzzing::require;

namespace {

/// Copies two columns to a dump. Returns that, or the error after "error: ".
std::string copy_to_dump(testing::text_tap const& tap, dialect const& options,
                         std::size_t morsel_bytes) try {
  using optional_text = std::optional<std::string>;
  std::string dump;
  run(source(tap, csv<field<"a", optional_text>, field<"b", optional_text>>(options)) |
          sink(testing::string_tap{&dump},
               delimited<>({.dump = options.dump == dump_format::none ? dump_format::mysql
                                                                      : options.dump})),
      {.threads = 1, .memory = 1 << 30, .piece_bytes = morsel_bytes});
  return dump;
} catch (error const& failure) {
  return std::string("error: ") + failure.what();
}

bool is_valid_text(std::string_view text) { return testing::decodes(text) && !text.contains('\0'); }

void check_dump(testing::text_tap const& tap, bool is_mysql, std::size_t morsel_bytes) {
  std::string const& text = tap.text;
  std::string const actual = copy_to_dump(
      tap, {.header = false, .dump = is_mysql ? dump_format::mysql : dump_format::postgresql},
      morsel_bytes);
  // The plain reader knows no CRLF, byte-order mark or end-of-data marker, and skips no blank line.
  if (text.contains('\r') || text.starts_with("\xEF\xBB\xBF") || text.contains("\\.") ||
      text.starts_with("error"))
    return;
  auto const expected = testing::read_dump_plainly(text, is_mysql);
  bool is_valid = is_valid_text(text);
  for (testing::dump_row const& row : expected) {
    if (row.size() != 2) return;
    for (auto const& value : row) is_valid &= is_mysql || is_valid_text(value.value_or(""));
  }
  require(is_valid ? testing::read_dump_plainly(actual, is_mysql) == expected
                   : actual.starts_with("error: input, line"),
          "a wrong dump: " + actual);
}

/// The size of the longest prefix of `text`, up to three bytes, that could start one character.
std::size_t get_invalid_size(std::string_view text) {
  for (std::size_t size = std::min<std::size_t>(text.size(), 3); size > 1; --size) {
    std::string const prefix(text.substr(0, size));
    if (!std::all_of(prefix.begin() + 1, prefix.end(), detail::is_continuation_byte)) continue;
    if (testing::decodes(prefix + "\x80") || testing::decodes(prefix + "\x80\x80")) return size;
  }
  return 1;
}

void check_repair(testing::text_tap const& tap, std::size_t read_bytes) {
  std::string expected;
  for (std::string_view rest = tap.text; !rest.empty();) {
    std::size_t size = 1;
    while (size <= 4 && !testing::decodes(rest.substr(0, size))) ++size;
    expected += size <= 4 ? rest.substr(0, size) : "\xEF\xBF\xBD";
    rest.remove_prefix(size <= 4 ? size : get_invalid_size(rest));
  }
  auto const repaired = detail::decoded(tap.inputs()[0], "UTF-8//REPLACE").open();
  std::string actual;
  std::string buffer(read_bytes, '\0');
  while (std::size_t const size = repaired->read(buffer.data(), buffer.size()))
    actual.append(buffer, 0, size);
  require(actual == expected, "a wrong repair");
}

void check_layout(testing::text_tap const& tap, unsigned flags, std::size_t morsel_bytes) {
  auto const get_flag = [flags](unsigned bit) { return (flags >> bit & 1) != 0; };
  dialect const options{.header = !get_flag(0),
                        .pad_short_rows = get_flag(1),
                        .ignore_extra_fields = get_flag(2),
                        .header_rows = get_flag(3) ? 2U : 1U,
                        .skip_after_header = get_flag(4) ? 1U : 0U,
                        .ends_at_blank_row = get_flag(5),
                        .end_marker = get_flag(6) ? "!" : "",
                        .footer_rows = get_flag(7) ? std::optional(1U) : std::nullopt};
  std::string const whole = copy_to_dump({tap.text}, options, 1 << 20);
  std::string const split = copy_to_dump(tap, options, morsel_bytes);
  require(split == whole, split + "\nis not\n" + whole);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  if (size < 3) return -1;
  testing::text_tap const tap{std::string(data + 3, data + size), data[0] >= 128};
  std::size_t const morsel_bytes = 1 + std::size_t{data[1]} * data[1] / 64;
  if (unsigned const mode = data[0] % 4U; mode < 2) {
    check_dump(tap, mode == 1, morsel_bytes);
  } else if (mode == 2) {
    check_repair(tap, morsel_bytes);
  } else {
    check_layout(tap, data[2], morsel_bytes);
  }
  return 0;
}
