// The parallel reader of quoted text against a byte-at-a-time one. The first two bytes choose how
// to read.
#include <cstddef>
#include <cstdint>
#include <string>

#include <sluice/sluice.hpp>

#include "fuzzing.hpp"
#include "memory_taps.hpp"
#include "plain_readers.hpp"

using namespace sluice;

extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  if (size < 2) return -1;
  std::string const text(data + 2, data + size);
  std::string const separator = std::array{",", "::", ";", ", "}[data[0] % 4];
  // The plain reader knows no byte-order mark, and takes no no-break space for a blank.
  if (text.starts_with("\xEF\xBB\xBF") || text.find("\xC2\xA0") != std::string::npos) return -1;
  // Nor does it know files whose lines end with CR.
  if (text.contains('\r') && !text.starts_with('\n')) return -1;

  // Nor a line that names the separator.
  if (text.substr(0, text.find('\n')).contains('=')) return -1;

  std::string found;
  try {
    run(source(testing::text_tap{text, data[0] >= 128},
               delimited<"a", "b">({.separator = separator, .quote = '"', .footer_rows = 0})) |
            format_fields<"<{}><{}>"> | sink(testing::string_tap{&found}),
        {.threads = 1, .memory = 1 << 30, .piece_bytes = 1 + std::size_t{data[1]} * data[1] / 16});
  } catch (error const& failure) {
    found = failure.what();
  }
  testing::plain_reader reference{text, separator};
  std::string const expected = reference.read();

  if (!testing::decodes(text) || text.contains('\0')) {
    fuzzing::require(found.starts_with("input, line"), "bad UTF-8 or a NUL was read");
  } else {
    fuzzing::require(testing::plain_reader::agrees(expected, found),
                     found + "\nis not\n" + expected);
  }
  return 0;
}
