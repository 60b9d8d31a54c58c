#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// Reads lines on one thread, and calls `on_first_row` once the inputs are listed.
std::string read_listed(uri_list const& uris, std::function<void()> on_first_row = [] {}) {
  auto const hook = filter<>([&] {
    std::exchange(on_first_row, [] {})();
    return true;
  });
  try {
    return get_output(source(uris, text_line<"line">) | hook, {.threads = 1, .piece_bytes = 4096});
  } catch (error const& failure) {
    return failure.what();
  }
}

}  // namespace

TEST_CASE("a directory source hides the names that Spark hides") {
  temporary_directory const directory;
  for (std::string const name :
       {"_day=1/part-0", "_SUCCESS", "b.txt._COPYING_", "_tmp/c", ".d=1/e"})
    directory.write("in/" + name, name + "\n");
  CHECK(read_listed(directory / "in") == "_day=1/part-0\n");
  CHECK(read_listed(directory / "in/*") == "_day=1/part-0\n");
}

TEST_CASE("a file that links reach by several names is read once") {
  temporary_directory const directory;
  directory.write("in/2024.csv", "a\n");
  fs::create_symlink("2024.csv", directory / "in/latest.csv");
  fs::create_directory_symlink(".", directory / "in/cycle");
  CHECK(read_listed(directory / "in") == "a\n");
  CHECK(read_listed(directory / "in/*.csv") == "a\n");
  CHECK(read_listed({directory / "in/2024.csv", directory / "in/2024.csv"}) == "a\na\n");
}

TEST_CASE("logs that are rotated after the listing are an error") {
  temporary_directory const directory;
  directory.write("in/log", "new\n");
  directory.write("in/log.1", "old\n");
  auto const rotate = [&] {
    fs::rename(directory / "in/log.1", directory / "in/log.2");
    fs::rename(directory / "in/log", directory / "in/log.1");
  };
  CHECK_THAT(read_listed(directory / "in", rotate), contains("log.1: it has been replaced"));
}

TEST_CASE("a file that is rewritten while it is read is an error, and one that grows is not") {
  temporary_directory const directory;
  auto const repeat = [](std::string const& line, int count) {
    std::string text;
    while (count-- > 0) text += line;
    return text;
  };
  std::string const listed = repeat(std::string(999, 'a') + "\n", 3000);
  auto const path = directory.write("log", listed);
  auto const append = [&] { std::ofstream(path, std::ios::app) << "later\n"; };
  CHECK(find_difference(read_listed(path, append), listed) == no_difference);
  auto const rewrite = [&] { directory.write("log", repeat(std::string(999, 'b') + "\n", 3100)); };
  CHECK_THAT(read_listed(path, rewrite).substr(0, 200), contains("it has been modified"));
}
