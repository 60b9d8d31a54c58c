#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// Lines of three fields, with an odd one now and then, and the rows that they should give.
struct mostly_even {
  mostly_even(random_generator& random, std::string const& separator, std::string const& line_end) {
    std::vector<std::string> const parts{"a", "bb", "7", "é"};
    auto const raw_field = [&] { return random.text(parts, 4); };
    auto const add = [&](std::vector<std::string> const& raw_fields) {
      for (auto const& each : raw_fields)
        text += (&each == raw_fields.data() ? "" : separator) + each;
      text += line_end;
    };
    add({"x", "y", "z"});
    for (std::size_t rarity = 2 + random.below(400), line = 0; line < 1500; ++line) {
      std::vector const raw_fields{raw_field(), "m" + raw_field(), raw_field()};
      switch (random.below(rarity) == 0 ? random.below(4) : 4) {
        case 0: add({"", "", ""}); break;
        case 1: add({"X", "y", "z"}); break;
        case 2:  // Together these two have the usual number of separators.
          add({"p", "q"});
          add({"p", "q", "r", "s"});
          ++uneven_pairs;
          break;
        case 3: text += line_end; break;
        default:
          add(raw_fields);
          rows += raw_fields[2] + "\t" + raw_fields[0] + "\t" + raw_fields[1] + "\n";
      }
    }
  }

  std::string text;
  std::string rows;
  std::uint64_t uneven_pairs = 0;
};

}  // namespace

TEST_CASE("records that are cut in vector lanes give the rows and errors of those cut one by one") {
  random_generator random(21);
  for (int round = 0; round < 36; ++round) {
    std::string const separator = round % 2 == 0 ? "," : "::";
    mostly_even const file(random, separator, std::array{"\n", "\r\n", "\r"}[random.below(3)]);
    temporary_directory const directory;

    std::string rows;
    auto const table = source(
        text_tap{file.text},
        csv<"z", "x", "y">({.separator = separator, .repeated_headers = repeated_header::skip}));
    auto const report = run(table | trap(directory / "table") | sink(string_tap{&rows}));
    REQUIRE(rows == file.rows);
    REQUIRE(report.records_trapped == 2 * file.uneven_pairs);

    // Away from the source, split takes a line at a time.
    auto const lines = source(text_tap{file.text});
    auto const cut =
        split<"x", "y", "z">(separator) | trap(directory / "lines", sink_mode::replace);
    REQUIRE(get_output(lines | cut) == get_output(lines | retain<"line"> | cut));
  }
}
