#include <future>
#include <sys/stat.h>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// Copies lines of `key,integer`, and calls `meanwhile` for each.
run_report copy_pairs(
    uri_list const& from, std::string const& to, sink_mode mode = sink_mode::keep,
    std::function<void()> const& meanwhile = [] {}) {
  auto const watch = filter<>([&] {
    meanwhile();
    return true;
  });
  return run(source(from) | split<"key", field<"data", int>>(',') | watch | sink(to, mode),
             {.threads = 3});
}

}  // namespace

TEST_CASE("a file that ends at a page boundary without a line end is read whole") {
  temporary_directory const directory;
  std::string text;
  while (text.size() < (2U << 20)) text += "abcde,1\n";
  text.back() = '2';
  copy_pairs(directory.write("in", text), directory / "out");
  std::replace(text.begin(), text.end(), ',', '\t');
  CHECK(find_difference(directory.read("out"), text + "\n") == no_difference);
}

TEST_CASE("a source is a file, a directory, a glob or a list") {
  temporary_directory const directory;
  directory.write("in/b.txt", "b,1");
  directory.write("in/a/z.txt", "az,1\n");
  directory.write("in/c.log", "c,1\n");
  directory.write("in/empty.txt", "");
  directory.write("in/_SUCCESS", "bad");
  directory.write("in/.hidden/x.txt", "bad");
  directory.write("[x].txt", "brackets,1\n");
  directory.write("x.txt", "bad");
  auto const read = [&](uri_list const& from) {
    copy_pairs(from, directory / "out", sink_mode::replace);
    return directory.read("out");
  };
  CHECK(read(directory / "in") == "az\t1\nb\t1\nc\t1\n");
  CHECK(read(fs::path(directory / "in/*")) == "az\t1\nb\t1\nc\t1\n");
  CHECK(read(directory / "in/*.txt") == "b\t1\n");
  CHECK(read({directory / "in/c.log", directory / "in/a/"}) == "c\t1\naz\t1\n");
  CHECK(read(directory / "[x].txt") == "brackets\t1\n");
  CHECK_THAT(get_error([&] { read(directory / "*.csv"); }), contains("no file matches"));
  CHECK_THAT(get_error([&] { read(directory / "absent"); }), contains("absent: No such file"));
}

TEST_CASE("many small files keep their order and their first error") {
  temporary_directory const directory;
  std::string expected;
  for (int i = 100; i < 400; ++i) {
    directory.write(fmt::format("in/{}", i), fmt::format("k,{}\n", i));
    expected += fmt::format("k\t{}\n", i);
  }
  copy_pairs(directory / "in", directory / "out");
  CHECK(directory.read("out") == expected);

  for (int i = 250; i < 260; ++i) directory.write(fmt::format("in/{}", i), "k,1\nk,bad\n");
  CHECK_THAT(get_error([&] { copy_pairs(directory / "in", directory / "other"); }),
             contains("in/250, line 2"));
}

TEST_CASE("a failed job leaves its sink as it was") {
  temporary_directory const directory;
  auto const bad = directory.write("in", "a,1\nb,oops\n");
  CHECK_THAT(get_error([&] { copy_pairs(bad, directory / "out"); }),
             contains(bad + ", line 2: field \"data\": \"oops\""));
  CHECK(directory.files() == std::vector{"in"s});

  directory.write("out", "old");
  CHECK(get_error([&] { copy_pairs(bad, directory / "out", sink_mode::replace); }) != "no error");
  CHECK(directory.read("out") == "old");
  CHECK(directory.files() == std::vector{"in"s, "out"s});
}

TEST_CASE("keep rejects a sink that exists before any work, and one that appears meanwhile") {
  temporary_directory const directory;
  auto const in = directory.write("in", "a,1\n");
  int rows = 0;
  CHECK_THAT(get_error([&] {
               copy_pairs(in, directory.write("old", "x"), sink_mode::keep, [&] { ++rows; });
             }),
             contains("exists") && contains("sink_mode::replace"));
  CHECK(rows == 0);

  auto const race = [&] { directory.write("out", "theirs"); };
  CHECK_THAT(get_error([&] { copy_pairs(in, directory / "out", sink_mode::keep, race); }),
             contains("exists"));
  CHECK(directory.read("out") == "theirs");
  CHECK(directory.files() == std::vector{"in"s, "old"s, "out"s});
}

TEST_CASE("replace keeps permissions and symbolic links, and a sink may be its own source") {
  temporary_directory const directory;
  auto const real = directory.write("data/real", "a,1\n");
  fs::permissions(real, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("data/real", directory / "link");
  copy_pairs(directory / "link", directory / "link", sink_mode::replace);
  CHECK(fs::is_symlink(directory / "link"));
  CHECK(read_file(real) == "a\t1\n");
  CHECK(fs::status(real).permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("a FIFO is read and written, and never replaced") {
  temporary_directory const directory;
  REQUIRE(::mkfifo((directory / "in").c_str(), 0600) == 0);
  REQUIRE(::mkfifo((directory / "out").c_str(), 0600) == 0);
  auto writer = std::async(std::launch::async, [&] { directory.write("in", "a,1\n"); });
  auto reader = std::async(std::launch::async, [&] { return directory.read("out"); });
  copy_pairs(directory / "in", directory / "out", sink_mode::replace);
  writer.get();
  CHECK(reader.get() == "a\t1\n");
  CHECK(fs::is_fifo(directory / "out"));
}

TEST_CASE("bare values in directories are partition fields by position") {
  temporary_directory const directory;
  auto const read = [&](std::string const& table, char separator) {
    return get_output(
        source(directory / table)
            .partitioned_by_position<"shop", field<"hour", optional<int>>>(separator) |
        split<"item">(','));
  };
  directory.write("nested/a%20b/7/part-0", "x\n");
  directory.write("nested/null/null/part-0", "y\n");
  CHECK(read("nested", '/') == "x\ta%20b\t7\ny\tnull\t\n");
  directory.write("nested/7/part-0", "x\n");
  CHECK_THAT(get_error([&] { read("nested", '/'); }), contains("have 1 values"));
  CHECK(read("nested/a*/7/part-0", '/') == "x\ta%20b\t7\n");
  directory.write("flat/a-7/part-0", "x\n");
  CHECK(read("flat", '-') == "x\ta\t7\n");
  directory.write("flat/a-b-7/part-0", "x\n");
  CHECK_THAT(get_error([&] { read("flat", '-'); }), contains("have 3 values"));
}

TEST_CASE("a write that fails is an error") {
  temporary_directory const directory;
  auto const in = directory.write("in", "a,1\n");
  CHECK(get_error([&] { copy_pairs(in, "/dev/full"); }) ==
        "cannot write /dev/full: No space left on device");
  CHECK_THAT(get_error([&] { copy_pairs(in, directory / "no/such/out"); }),
             contains("cannot create"));
}
