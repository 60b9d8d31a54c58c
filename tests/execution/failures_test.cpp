#include <atomic>
#include <future>
#include <stop_token>

#include <sluice/support/system_limits.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// Lines of `key,integer` with many keys, and what `sum` makes of them.
struct sums {
  explicit sums(int keys) {
    for (int i = 0; i < keys; ++i) {
      input += fmt::format("key{:07},{}\n", i * 7919L % keys, 1);
      output += fmt::format("key{:07}\t1\t1\n", i);
    }
  }
  std::string input;
  std::string output;
};

/// Runs the `sum` job in this process, and calls `meanwhile` for each row.
run_report sum_job(
    std::string const& from, std::string const& to, run_options const& options,
    std::function<void()> const& meanwhile = [] {}) {
  auto const watch = filter<>([&] {
    meanwhile();
    return true;
  });
  return run(source(from) | split<"key", field<"data", int>>(',') | watch | group_by<"key"> |
                 every<Count, Sum<"data">> | sink(to),
             options);
}

run_options tight() { return {.threads = 2, .memory = 1 << 20, .piece_bytes = 4096}; }

}  // namespace

TEST_CASE("kill -9 at any moment leaves each sink whole, and nothing in the next run's way") {
  temporary_directory const directory;
  sums const data(20'000);
  directory.write("in", data.input);
  fs::create_directory(directory / "spill");
  for (std::string const sink : {"file", "parts/"}) {
    std::string const part = sink == "file" ? sink : sink + "part-00000";
    std::string const job = "sum --replace --memory 1M --temp spill in " + sink;
    auto const start = std::chrono::steady_clock::now();
    REQUIRE(run_shell(directory, job).status == 0);
    std::chrono::duration<double> const whole = std::chrono::steady_clock::now() - start;

    int kept_old = 0;
    for (int moment = 0; moment <= 20; ++moment) {
      directory.write(part, "old");
      run_shell(directory, fmt::format("{} & sleep {:.4f}; kill -9 $!; wait", job,
                                       whole.count() * moment / 20));
      auto const found = directory.read(part);
      if (found != "old") REQUIRE(find_difference(found, data.output) == no_difference);
      REQUIRE(fs::is_empty(directory / "spill"));
      kept_old += found == "old" ? 1 : 0;
    }
    CHECK(kept_old > 0);
    REQUIRE(run_shell(directory, job).status == 0);
    CHECK(find_difference(directory.read(part), data.output) == no_difference);
  }
  for (auto const& name : directory.files()) CHECK_THAT(name, !contains(".d/"));
}

TEST_CASE("running out of room while spilling or writing is an error, and the sink stays") {
  temporary_directory const directory;
  directory.write("in", sums(30'000).input);
  directory.write("out", "old");
  // A limit on the size of files makes writes fail part-way, as a full disk does.
  auto const spilling =
      run_shell(directory, "ulimit -f 200; sum --replace --memory 1M --temp . in --output out");
  CHECK(spilling.status == 1);
  CHECK_THAT(spilling.err, contains("cannot write a spill file in ."));
  auto const writing = run_shell(directory, "ulimit -f 200; sum --replace in --output out");
  CHECK(writing.status == 1);
  CHECK_THAT(writing.err, contains("cannot write out"));
  CHECK(directory.read("out") == "old");
  CHECK(directory.files() == std::vector{"in"s, "out"s});
}

TEST_CASE("a disk that fills up while spilling or writing is an error, and the sink stays") {
  temporary_directory const directory;
  directory.write("in", sums(30'000).input);
  fs::create_directory(directory / "disk");
  auto const on_small_disk = [&](std::string const& command) {
    return run_shell(
        directory, "unshare -rm sh -c 'mount -t tmpfs -o size=100k small disk && " + command + "'");
  };
  if (on_small_disk("true").status != 0) {
    WARN("skipped: this user cannot mount a small disk");
    return;
  }
  for (std::string const job : {"--memory 1M --temp disk in --output disk/old/part-00000",
                                "in --output disk/old/part-00000", "in --output disk/old/"}) {
    auto const full =
        on_small_disk("mkdir disk/old; echo old >disk/old/part-00000; sum --replace " + job +
                      "; echo $?; find disk -type f; cat disk/old/*");
    CHECK_THAT(full.err, contains("No space left on device"));
    CHECK(full.out == "1\ndisk/old/part-00000\nold\n");
  }
}

TEST_CASE("a directory that cannot be written is an error that names it") {
  temporary_directory const directory;
  directory.write("in", sums(30'000).input);
  // Not even root can create a file in /proc.
  CHECK_THAT(run_shell(directory, "sum --memory 1M --temp /proc in out").err,
             contains("cannot create a spill file in /proc"));
  CHECK_THAT(run_shell(directory, "sum in /proc/out").err, contains("cannot create /proc/out"));
  CHECK_THAT(run_shell(directory, "sum in /proc/out/").err, contains("cannot create /proc/out"));
}

TEST_CASE("an input that shrinks is an error, and one that is unlinked is read to its end") {
  temporary_directory const directory;
  sums const data(30'000);
  for (std::size_t const size : {std::size_t{0}, std::size_t{100'000}, data.input.size() - 3}) {
    auto const in = directory.write("in", data.input);
    std::once_flag once;
    auto const shrink = [&] { std::call_once(once, [&] { fs::resize_file(in, size); }); };
    CHECK_THAT(get_error([&] { sum_job(in, directory / "out", tight(), shrink); }),
               contains("it shrank while it was being read"));
  }
  directory.write("many/1", data.input);
  directory.write("many/2", "a,1\n");
  CHECK_THAT(get_error([&] {
               sum_job(directory / "many", directory / "out", {.threads = 1},
                       [&] { fs::remove(directory / "many/2"); });
             }),
             contains("many/2: No such file"));
  sum_job(directory / "many", directory / "out", {.threads = 1},
          [&] { fs::remove(directory / "many/1"); });
  CHECK(find_difference(directory.read("out"), data.output) == no_difference);
}

TEST_CASE("a closed output pipe is an error, and not a signal") {
  temporary_directory const directory;
  directory.write("in", sums(30'000).input);
  auto const job = run_shell(directory, "(sum in -; echo $? >status) | head -n 1");
  CHECK(job.err == "sum: cannot write standard output: Broken pipe\n");
  CHECK(directory.read("status") == "1\n");
}

TEST_CASE("of two jobs that race for a sink one wins, and two flows can run at once") {
  temporary_directory const directory;
  std::array const data{sums(20'000), sums(21'000)};
  auto const race = [&](std::string const& first_sink, std::string const& second_sink) {
    auto const attempt = [&](std::string const& in, std::string const& to) {
      return get_error([&] { sum_job(in, directory / to, tight()); });
    };
    auto other =
        std::async(std::launch::async, attempt, directory.write("b", data[1].input), second_sink);
    auto const own = attempt(directory.write("a", data[0].input), first_sink);
    return std::array{own, other.get()};
  };
  for (std::string const sink : {"file", "parts/"}) {
    auto const outcomes = race(sink, sink);
    std::size_t const winner = outcomes[0] == "no error" ? 0 : 1;
    CHECK_THAT(outcomes[1 - winner], contains("exists"));
    CHECK(find_difference(directory.read(sink == "file" ? sink : sink + "part-00000"),
                          data[winner].output) == no_difference);
  }
  CHECK(race("one", "two") == std::array{"no error"s, "no error"s});
  CHECK(find_difference(directory.read("one"), data[0].output) == no_difference);
  CHECK(find_difference(directory.read("two"), data[1].output) == no_difference);
}

TEST_CASE("a stop token cancels a flow, and leaves its sink untouched") {
  temporary_directory const directory;
  auto const in = directory.write("in", sums(30'000).input);
  std::stop_source stop;
  std::atomic<int> rows = 0;
  run_options options = tight();
  options.stop = stop.get_token();
  CHECK_THROWS_AS(sum_job(in, directory / "out/", options,
                          [&] {
                            if (++rows == 5000) stop.request_stop();
                          }),
                  cancelled);
  CHECK(rows < 7000);
  CHECK(directory.files() == std::vector{"in"s});
}

TEST_CASE("Ctrl-C cancels a job, even while it waits for input") {
  temporary_directory const directory;
  auto const job =
      run_shell(directory,
                "mkfifo in; exec 3<>in; echo a,1 >&3; timeout --preserve-status -s INT "
                "--foreground 1 sum in out/");
  CHECK(job.status == 1);
  CHECK(job.err == "sum: the flow was cancelled\n");
  CHECK(directory.files() == std::vector{"in"s});
}

TEST_CASE("an exception on any worker reaches the caller once, while others wait to write") {
  std::string const text = sums(20'000).input;
  for (int const bad : {1, 7777, 19'999}) {
    auto const fails = filter<"line">([expected = fmt::format("key{:07},1", bad)](auto line) {
      return line == expected ? throw 42 : true;
    });
    CHECK_THAT(get_error([&] { run_through(fails, text, {.threads = 7, .piece_bytes = 100}); }),
               contains("an operation threw an exception"));
  }
}

TEST_CASE("the memory limit of a control group is the least on the way up") {
  temporary_directory const root;
  root.write("a/memory.max", "5000\n");
  root.write("a/b/memory.max", "max\n");
  root.write("memory/x/memory.limit_in_bytes", "7000\n");
  CHECK(detail::get_cgroup_memory_limit("0::/a/b\n", root / "") == 5000);
  CHECK(detail::get_cgroup_memory_limit("5:cpu:/\n4:memory:/x\n", root / "") == 7000);
  CHECK(detail::get_cgroup_memory_limit("0::/\n", root / "") == SIZE_MAX);
}

TEST_CASE(
    "a group larger than memory reaches a buffer, and a user's aggregator spills its arguments") {
  struct Lengths {
    using arguments = fields<"line">;
    using results = schema<field<"total", std::size_t>>;
    using context = std::vector<std::string_view>;

    static context start() { return {}; }
    static void aggregate(context& lines, std::string_view line) { lines.push_back(line); }
    static void merge(context& lines, context const& more) {
      lines.insert(lines.end(), more.begin(), more.end());
    }
    static void complete(context const& lines, std::function<void(std::size_t)> const& emit) {
      emit(static_cast<std::size_t>(
          std::ranges::count_if(lines, [](auto line) { return line.ends_with("7,1"); })));
    }
  };
  auto const lines = source(text_tap{sums(100'000).input}, text_line<"line">);
  std::string text;
  auto const report = run(lines | group_by<sort_by<desc<"line">>> | every<RowNumber> |
                              every<FirstRows>(2) | sink(string_tap{&text}),
                          tight());
  CHECK(text == "key0099999,1\t1\nkey0099998,1\t2\n");
  CHECK(report.bytes_spilled > 2 * tight().memory);
  CHECK(run(lines | group_by<> | every<Lengths> | sink(string_tap{&text}), tight()).bytes_spilled >
        0);
  CHECK(text == "10000\n");
}

TEST_CASE("endless input past a limit is rejected, under a cap on time and memory") {
  temporary_directory const directory;
  // Sanitizers reserve more address space than any cap allows.
  std::string const cap = run_shell(directory, "ulimit -v 2000000; sum --help").status == 0
                              ? "ulimit -v 2000000; "
                              : "";
  CHECK_THAT(run_shell(directory, cap + "timeout 120 sum --threads 2 /dev/zero out").err,
             contains("line 1: the record is longer than the limit of 67108864 bytes"));

  struct endless final : byte_source {
    explicit endless(std::string first, char rest) : start(std::move(first)), filler(rest) {}
    std::size_t read(char* to, std::size_t max_value) override {
      given += max_value;
      if (given > 2'000'000) throw std::logic_error("read too far");
      std::fill_n(to, max_value, filler);
      start.erase(0, start.copy(to, max_value));
      return max_value;
    }
    std::string start;
    char filler;
    std::size_t given = 0;
  };
  struct endless_tap {
    std::string start;
    char filler;
    [[nodiscard]] std::vector<input> inputs() const {
      return {
          {"input", [tap = *this] { return std::make_unique<endless>(tap.start, tap.filler); }}};
    }
  };
  auto const refusal = [](std::string const& start, char filler) {
    return get_error([&] {
      get_output(source(endless_tap{start, filler}, csv<"a">),
                 {.record_limit = 100'000, .piece_bytes = 4096});
    });
  };
  CHECK_THAT(refusal("", 'x'), contains("longer than the limit"));
  CHECK_THAT(refusal("", '\n'), contains("there is no header in its first"));
  CHECK_THAT(refusal("a\n1\n", ','), contains("line 3: the record is longer than the limit"));
  CHECK_THAT(refusal("a\n\"", '\n'), contains("a quote is not closed within the limit"));
}
