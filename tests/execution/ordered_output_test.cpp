#include "support.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("a large output that several workers copy at once is whole and in order") {
  temporary_directory const directory;
  std::string text;
  for (int line = 0; text.size() < 14'000'000; ++line) text += fmt::format("{:0>4001}\n", line);
  auto const lines = sluice::source(text_tap{text}, sluice::text_line<"line">);
  run(lines | sluice::branch(sluice::sink(directory / "file"), sluice::sink(directory / "parts/")),
      {.threads = 5, .piece_bytes = 300'000});
  CHECK(find_difference(directory.read("file"), text) == no_difference);
  CHECK(find_difference(directory.read("parts/part-00000"), text) == no_difference);
}
