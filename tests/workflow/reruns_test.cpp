#include "support.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("a checkpoint lets a rerun skip what has been done, while its inputs stand") {
  temporary_directory const directory;
  bool is_invalid = true;
  auto const attempt = [&](std::string const& saved = "saved") {
    return run(source(directory / "in") | split<"key", field<"n", int>>(',') | group_by<"key"> |
               every<Sum<"n">> | checkpoint(directory / saved) |
               assert_that<>("works", [&] { return !is_invalid; }) |
               sink(directory / "out", sink_mode::replace));
  };
  directory.write("in", "b,1\na,2\nb,3\n");
  CHECK_THAT(get_error(attempt), contains("after a checkpoint"));
  is_invalid = false;
  CHECK(attempt().records_read == 0);
  CHECK(directory.read("out") == "a\t2\nb\t4\n");

  directory.write("in", "c,1\n");
  CHECK(attempt().records_read == 1);
  CHECK(directory.read("out") == "c\t1\n");

  auto const whole = directory.read("saved");
  CHECK(whole.starts_with("sluice checkpoint 1\n"));
  for (std::size_t const at : {whole.size() - 1, whole.size() - 30}) {
    directory.write("saved", whole.substr(0, at));
    CHECK_THAT(get_error(attempt), contains("is damaged"));
    directory.write("saved", std::string(whole).replace(at, 1, "\x7F"));
    CHECK_THAT(get_error(attempt), contains("is damaged"));
  }
  CHECK_THAT(get_error([&] { attempt("in"); }), contains("is not a checkpoint"));
}

TEST_CASE("a cascade orders flows by their taps, and skips those that are up to date") {
  temporary_directory const directory;
  auto const make_flow = [&](char const* from, char const* to) {
    return source(directory / from) | split<field<"n", int>>(',') |
           derive<"n">([](int n) { return n + 1; }) | sink(directory / to);
  };
  cascade const flows(make_flow("parts", "end"), make_flow("in", "parts/"),
                      make_flow("other", "apart"));
  auto const which_ran = [&] {
    std::string ran;
    for (auto const& report : run(flows)) ran += report ? 'y' : 'n';
    return ran;
  };
  directory.write("in", "1\n");
  directory.write("other", "7\n");
  CHECK(which_ran() == "yyy");
  CHECK(which_ran() == "nnn");
  directory.write("in", "10\n");
  CHECK(which_ran() == "yyn");
  CHECK(directory.read("end") == "12\n");
  fs::remove(directory / "end");
  CHECK(which_ran() == "ynn");

  directory.write("in", "bad\n");
  directory.write("other", "70\n");
  CHECK_THAT(get_error(which_ran), contains("in, line 1"));
  CHECK(directory.read("apart") + directory.read("end") == "71\n12\n");

  directory.write("in", "100\n");
  directory.write("end", "edited by hand\n");
  CHECK_THAT(get_error(which_ran), contains("end exists"));
  CHECK(directory.read("end") == "edited by hand\n");

  CHECK_THAT(get_error([&] { run(cascade(make_flow("a", "b"), make_flow("b", "a"))); }),
             contains("cycle"));
  CHECK_THAT(get_error([&] { run(cascade(make_flow("a", "c"), make_flow("b", "c"))); }),
             contains("two flows"));
}

TEST_CASE("a cascade runs a flow after one whose parts its glob matches") {
  temporary_directory const directory;
  directory.write("in", "new\n");
  directory.write("days/1/part-00000", "old\n");
  auto const copy = [&](char const* from, char const* to) {
    return source(directory / from, text_line<"line">) | sink(directory / to);
  };
  run(cascade(copy("days/*/part-*", "all"), copy("in", "days/2/")));
  CHECK(directory.read("all") == "old\nnew\n");
}

TEST_CASE("work is not reused after a change to a capture, a version or a file's contents") {
  temporary_directory const directory;
  directory.write("in", "1\n");
  auto const add = [&](int addend, std::string const& version) {
    return source(directory / "in") | split<field<"n", int>>(',') |
           derive<"n">([addend](int n) { return n + addend; }) |
           checkpoint(directory / "saved", version);
  };
  CHECK(get_output(add(1, "")) == "2\n");
  CHECK(get_output(add(2, "")) == "3\n");

  auto const run_cascade = [&](int addend, std::string const& version) {
    bool const has_run =
        run(cascade(add(addend, version) | sink(directory / "out")))[0].has_value();
    return has_run ? directory.read("out") : "skipped";
  };
  CHECK(run_cascade(3, "") == "4\n");
  CHECK(run_cascade(4, "") == "5\n");
  CHECK(run_cascade(5, "five") == "6\n");
  CHECK(run_cascade(5, "five") == "skipped");
  CHECK(run_cascade(6, "six") == "7\n");
  REQUIRE(run_shell(directory, "sleep 0.02; echo 2 >new; touch -r in new; cp -p new in").status ==
          0);
  CHECK(run_cascade(6, "six") == "8\n");
}

TEST_CASE("a checkpoint depends on a job's own flags, and not on those that change no row") {
  temporary_directory const directory;
  std::string const input = directory.write("in", "a\n");
  std::string const output = directory / "out";
  static int row_count = 0;
  auto const count_rows_read = [&](char const* flag) {
    row_count = 0;
    std::string text;
    std::array const words{"job", "--replace", flag, input.c_str(), output.c_str()};
    REQUIRE(job_main(words.size(), words.data(), {.flags = {{"replace-all", text, "a text"}}},
                     [&](job const& files) {
                       return files.source() |
                              filter<"line">([](auto) { return ++row_count > 0; }) |
                              checkpoint(directory / "saved") | files.sink();
                     }) == 0);
    return row_count;
  };
  CHECK(count_rows_read("--threads=1") == 1);
  CHECK(count_rows_read("--threads=2") == 0);
  CHECK(count_rows_read("--replace-all=a") == 1);
  CHECK(count_rows_read("--replace-all=a") == 0);
  CHECK(count_rows_read("--replace-all=b") == 1);
}

TEST_CASE("a cascade skips a flow with captures only under the same version") {
  temporary_directory const directory;
  auto const flow = source(directory.write("in", "a\n")) |
                    filter<>([is_kept = true] { return is_kept; }) | sink(directory / "out");
  std::string runs;
  for (char const* version : {"", "", "1", "1", "2"})
    runs += run(cascade(flow).version(version))[0] ? 'y' : 'n';
  CHECK(runs == "yyyny");
}

TEST_CASE("a cascade never adds the rows of a file to an update sink twice") {
  temporary_directory const directory;
  auto const update_from = [&](std::string const& uri) {
    run(cascade(source(directory / uri, text_line<"line">) |
                sink(directory / "out", sink_mode::update)));
  };
  directory.write("in/1", "a\n");
  update_from("in");
  update_from("in");
  directory.write("in/2", "b\n");
  CHECK_THAT(get_error([&] { update_from("in"); }), contains("may have added the rows of"));
  update_from("in/2");
  CHECK(directory.read("out") == "a\nb\n");
}

TEST_CASE("a preview writes no checkpoint") {
  temporary_directory const directory;
  auto const saved = source(directory.write("in", "a\n")) | checkpoint(directory / "saved");
  CHECK_THAT(preview(saved), contains("a\n"));
  CHECK(directory.files() == std::vector{"in"s});
}
