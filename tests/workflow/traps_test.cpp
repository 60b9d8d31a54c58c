#include "support.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("a trap takes each bad record with its location and reason, and the flow goes on") {
  temporary_directory const directory;
  std::string const text = "key,n\na,1\nb,x\n\"c\"d,2\n\ne\n\xFF,3\nf,-4\n\"g\ng\",13\nh,5\n";
  auto const flow = [&](text_tap const& tap, std::uint64_t max_errors) {
    return source(tap, csv<"key", field<"n", int>>) |
           assert_that<"n">("is positive", [](int n) { return n > 0; }) |
           derive<"n">([](int n) { return n == 13 ? throw std::range_error("unlucky") : n; }) |
           sink(directory / "out", sink_mode::replace) |
           trap(directory / "bad", sink_mode::replace, max_errors);
  };
  auto const report = run(flow({text}, 6));
  CHECK(directory.read("out") == "a\t1\nh\t5\n");
  CHECK(std::array{report.records_read, report.rows_read(), report.records_trapped,
                   report.rows_skipped} == std::array<std::uint64_t, 4>{10, 2, 6, 2});
  auto const trapped = directory.read("bad");
  CHECK_THAT(trapped, contains("place\tline\treason\trecord\ninput\t3\t") &&
                          contains("\tb,x\ninput\t4\t") && contains("\te\ninput\t7\t") &&
                          contains("\t\xFF,3\ninput\t8\t") &&
                          contains("\ninput\t9\tunlucky\t\"\"\"g\ng\"\",13\"\n"));
  for (std::size_t bytes = 1; bytes < text.size(); bytes += 3) {
    run(flow({text, bytes % 2 == 0}, 6), {.threads = 3, .piece_bytes = bytes});
    REQUIRE(directory.read("bad") == trapped);
  }

  CHECK_THAT(get_error([&] { run(flow({text + "i,1\n", false}, 5)); }),
             contains("more than 5 records were trapped") && contains("line 9: unlucky"));
  CHECK(directory.read("out") == "a\t1\nh\t5\n");
}

TEST_CASE(
    "after a grouping a trap takes the live fields, and an error in one branch spares the others") {
  temporary_directory const directory;
  auto const is_small = assert_that<"n">("is small", [](auto n) { return n < 3; });
  run(source(text_tap{"a,2\na,5\nb,1\nc,?\n"}) | split<"key", field<"n", int>>(',') |
      trap(directory / "bad") |
      branch(is_small | sink(directory / "rows"),
             group_by<"key"> | every<as<Sum<"n">, "n">> | is_small | sink(directory / "sums")));
  CHECK(directory.read("rows") == "a\t2\nb\t1\n");
  CHECK(directory.read("sums") == "b\t1\n");
  CHECK_THAT(directory.read("bad"), contains("\ta,5\n") &&
                                        contains("\tc,?\nafter a grouping\t\t") &&
                                        contains("\t\"key=\"\"a\"\" n=\"\"7\"\"\"\n"));
}

TEST_CASE("two traps in one flow are an error") {
  temporary_directory const directory;
  CHECK_THAT(
      get_error([&] { get_output(rows({"a"}) | trap(directory / "a") | trap(directory / "b")); }),
      contains("a flow has one trap, but this one has two"));
}

TEST_CASE("a trap and a checkpoint are no more readable than their inputs") {
  temporary_directory const directory;
  auto const owner_only = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(directory.write("in", "a\n"), owner_only);
  get_output(source(directory / "in") | checkpoint(directory / "saved") | trap(directory / "bad"));
  CHECK(fs::status(directory / "saved").permissions() == owner_only);
  CHECK(fs::status(directory / "bad").permissions() == owner_only);
}

TEST_CASE("the job command line traps, explains and reports") {
  temporary_directory const directory;
  directory.write("in", "a,1\nb,?\na,2\n");
  auto const job = run_shell(directory, "sum --trap bad --stats in -");
  CHECK(job.out == "a\t2\t3\n");
  CHECK_THAT(job.err, contains("sum: 1 record trapped in bad\n  in, line 2: field \"data\"") &&
                          contains("3 records read: 2 passed on, 0 skipped, 1 trapped") &&
                          contains("  2. group_by key; Count(); Sum(data)\n"));
  CHECK_THAT(run_shell(directory, "db_benchmark q3 --explain absent out").out,
             contains("1. source absent") && contains("converts id3, v1, v3\n"));
  CHECK(run_shell(directory, "db_benchmark q11 in out").status == 2);
  CHECK(run_shell(directory, "sum --memory 12 in out").status == 2);
  CHECK(directory.files() == std::vector{"bad"s, "in"s});
}

TEST_CASE("a trap never replaces a source, and a preview reports what it would take") {
  temporary_directory const directory;
  directory.write("in", "a,1\nb,?\n");
  REQUIRE(run_shell(directory, "mkdir links && ln -s ../in links/in && cp in _in").status == 0);
  for (std::string const names : {"in in", "links/in in", "in links", "_in '_i*'", "in - <in"}) {
    CHECK_THAT(run_shell(directory, "sum --replace --trap " + names + " out").err,
               contains("would replace the source"));
  }
  CHECK(directory.read("in") == "a,1\nb,?\n");
  CHECK_THAT(run_shell(directory, "touch bad; sum --trap bad in out").err,
             contains("the trap bad exists, and is kept. To replace it, add --replace"));
  CHECK_THAT(run_shell(directory, "sum --preview --trap bad in").err,
             contains("1 record of those read would be trapped in bad\n  in, line 2"));
}
