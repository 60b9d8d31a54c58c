#include <sluice/cli/progress_bar.hpp>
#include <sluice/gzip.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

TEST_CASE("a preview shows each sink's first rows, reads little, and writes nothing") {
  temporary_directory const directory;
  std::string text = "語,1\n\x1B[0m,\n";
  for (int i = 0; i < 5000; ++i) text += fmt::format("{:x<50},{}\n", i, i);
  auto const raw_fields =
      source(text_tap{text + "bad\n"}) | split<"key", field<"n", optional<int>>>(',');
  CHECK(preview(raw_fields, 3, {.threads = 3, .piece_bytes = 7}) ==
        "key                                          n\n"
        "----------------------------------------  ----\n"
        "語                                           1\n"
        "\\x1B[0m                                   null\n"
        "0xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx...     0\n");
  CHECK(preview(raw_fields | trap(directory / "bad") |
                    branch(sink(directory / "a", csv<"n">),
                           group_by<> | every<Count> | sink(directory / "b/")),
                1) == fmt::format("sink {}\nn\n-\n1\n\nsink {}\ncount\n-----\n 5002\n",
                                  directory / "a", directory / "b/"));
  CHECK(directory.files().empty());
}

TEST_CASE("progress grows to all of each pass, and counts compressed bytes as they are stored") {
  temporary_directory const directory;
  run(rows(std::vector(4, "a"s)) | sink(directory / "in.gz"));
  directory.write("in", "a\nb\nc\nd\n");
  std::vector<std::string> reported;
  auto const note = [&](progress const& now) {
    reported.push_back(fmt::format("{:.6} {} {}", now.step, now.bytes, now.fraction.value_or(-1)));
  };
  auto const slow = filter<>([] { return std::this_thread::sleep_for(110ms), true; });
  get_output(source(directory / "in") | slow | unique<"line">,
             {.threads = 1, .piece_bytes = 4, .on_progress = note});
  CHECK(reported.at(0) == "source 4 0.5");
  CHECK(reported.back() == "unique 0 1");
  get_output(source(directory / "in.gz"), {.on_progress = note});
  CHECK(reported.back() == fmt::format("source {} 1", fs::file_size(directory / "in.gz")));
  CHECK(detail::progress_bar::format_line({"source x", 250'000'000, 0.25, 25s}) ==
        "[#####...............] 25%  250 MB at 10 MB/s  1:15 left  source x");
}

TEST_CASE("a job draws its progress only on a terminal") {
  temporary_directory const directory;
  directory.write("job",
                  "(for i in 1 2 3; do yes a,1 | head -n 20000; sleep 0.2; done) | sum --memory 1M "
                  "--replace - out");
  CHECK_THAT(run_shell(directory, "script -qc 'sh job' /dev/null </dev/null").out,
             contains("MB/s  source -") && contains("\r\033[K"));
  CHECK(run_shell(directory, "sh job").err.empty());
}

TEST_CASE("a job's own flags set its variables, and are in its help") {
  int min_value = 2;
  bool loud = false;
  optional<date> since;
  std::string name = "x";
  job_usage usage{.flags = {{"least", min_value, "the least"},
                            {"loud", loud, "be loud"},
                            {"since", since, "a day"},
                            {"name", name, "a name"}}};
  CHECK_THAT(detail::format_help(usage),
             contains("  --least VALUE          the least (default: 2)\n"
                      "  --loud                 be loud\n"
                      "  --since VALUE          a day\n"));
  auto const parse = [&](std::vector<char const*> words) {
    return get_error([&] {
      return detail::parse_command_line(static_cast<int>(words.size()), words.data(), usage);
    });
  };
  CHECK(parse({"job", "--least=-5", "in", "--since", "2024-02-29", "--loud", "--name", " a b",
               "out"}) == "no error");
  CHECK(min_value == -5);
  CHECK(loud);
  CHECK(since == date(2024y / 2 / 29));
  CHECK(name == " a b");
  CHECK_THAT(parse({"job", "--least", "1.5", "in", "out"}),
             contains("--least takes a whole number"));
  usage.flags.emplace_back("threads", min_value, "a clash");
  CHECK_THAT(parse({"job"}), contains("a flag needs a name of its own"));
}

TEST_CASE("a duration flag takes a unit, and rejects what its type cannot hold exactly") {
  std::chrono::seconds window = 5min;
  optional<std::chrono::duration<std::uint8_t, std::ratio<1, 30>>> frames;
  job_usage const usage{.flags = {{"window", window, "the window"}, {"frames", frames, "the gap"}}};
  CHECK_THAT(detail::format_help(usage),
             contains("ns, us, ms, s, min, h or d.\n\n"
                      "  --window DURATION      the window (in seconds) (default: 300)\n"
                      "  --frames DURATION      the gap (in ticks of 1/30 s)\n"));
  for (auto const& [text, expected] :
       std::map<std::string, std::int64_t>{{"7", 7},
                                           {"90s", 90},
                                           {"5min", 300},
                                           {"-2h", -7200},
                                           {"1d", 86'400},
                                           {"1.5 h", 5400},
                                           {"2000ms", 2},
                                           {"3000000us", 3},
                                           {"0ns", 0},
                                           {"-9223372036854775808s", INT64_MIN}}) {
    usage.flags[0].apply(text);
    CHECK(window.count() == expected);
  }
  usage.flags[1].apply("8.5s");
  CHECK(frames.value_or(decltype(frames)::value_type()).count() == 255);

  auto const get_flag_error = [&](std::size_t index, std::string_view text) {
    return get_error([&] { usage.flags[index].apply(text); });
  };
  for (char const* text : {"250ms", "1.5", "0.01min"})
    CHECK_THAT(get_flag_error(0, text), contains("--window takes a whole number of seconds"));
  for (char const* text : {"5m", "s", "", ".s", "1.2.3s", "1h30min", "--1s"})
    CHECK_THAT(get_flag_error(0, text), contains("or a number with the unit ns,"));
  for (char const* text : {"256", "9s", "-1s", "18446744073709551615d"})
    CHECK_THAT(get_flag_error(1, text), contains("--frames takes from 0 to 255 ticks of 1/30 s"));
}

TEST_CASE("a remote URI in a job without those taps is an error that names the header") {
  temporary_directory const directory;
  CHECK_THAT(run_shell(directory, "sum s3://bucket/in out").err,
             contains("Include <sluice/s3.hpp>"));
}

TEST_CASE("a preview shows the first file's rows, even if a later file gives rows sooner") {
  temporary_directory const directory;
  auto const job = run_shell(directory, R"(
    mkfifo fifo; header=id,stars,day,text
    (echo $header; yes 2,1,2024-01-02,second | head -n 10) >second
    (echo $header; sleep 0.5; yes 1,5,2024-01-02,no | head -n 30000
     yes 1,1,2024-01-02,first | head -n 10) >fifo &
    trap 'kill $! 2>&-' EXIT  # The writer blocks for ever if the job never opens the FIFO.
    reviews --threads 2 --preview fifo second -)");
  CHECK_THAT(job.out, contains("first") && !contains("second"));
}
