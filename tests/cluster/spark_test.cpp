#include <sluice/spark/messages.hpp>
#include <sluice/spark/spark_link.hpp>

#include "benchmarks/datasets.hpp"
#include "cluster/servers.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// Kryo at its strictest, as a site's spark-defaults.conf may set it.
constexpr std::string_view kryo_options =
    "-c spark.serializer=org.apache.spark.serializer.KryoSerializer "
    "-c spark.kryo.registrationRequired=true -c spark.kryoserializer.buffer.max=64k ";

/// The command that submits `job`, to run with an executor on each worker. Tasks are small, so that
/// there are many.
std::string on_spark(std::string const& job, std::string_view options = "") {
  return fmt::format(
      "{}/bin/spark-submit --master {} --executor-cores 1 --total-executor-cores 2 "
      "-c spark.ui.enabled=false -c spark.log.level=ERROR -c spark.sluice.taskBytes=200k "
      "-c spark.sluice.broadcastBytes=300k "
      "-c spark.executor.extraJavaOptions=-XX:TieredStopAtLevel=1 "
      "--driver-java-options -XX:TieredStopAtLevel=1 {} {}/spark/sluice-spark.jar {}",
      from_servers("SPARK_HOME"), from_servers("SLUICE_SPARK_MASTER"), options, SLUICE_BINARY_DIR,
      job);
}

/// Waits for the master or a worker to log `pattern`, and returns the matches.
std::string await_daemon_log(temporary_directory const& directory, std::string const& pattern) {
  return run_shell(directory,
                   fmt::format("for i in $(seq 1500); do grep -hoE '{}' {}/*.log && break; "
                               "sleep 0.2; done",
                               pattern, from_servers("SLUICE_SPARK_STATE")))
      .out;
}

void require_success(shell_result const& outcome) {
  INFO(outcome.err.substr(outcome.err.size() - std::min<std::size_t>(outcome.err.size(), 3000)));
  REQUIRE(outcome.status == 0);
}

/// Writes the script `name`, which stands in for an example. It runs `cases` of a shell's `case`
/// on the task's number, counted from 1, in which `$job` is the example.
void write_job_script(temporary_directory const& directory, std::string const& name,
                      std::string const& example, std::string const& cases) {
  directory.write(name, fmt::format(R"sh(#!/bin/sh
job={}/examples/{}
cd {}
task=0
if [ $SLUICE_SPARK_ROLE = task ]; then
  task=1
  until mkdir task$task 2>/dev/null; do task=$((task + 1)); done
fi
case $task in
{}
*) exec $job "$@" ;;
esac
)sh",
                                    SLUICE_BINARY_DIR, example, directory / "", cases));
  fs::permissions(directory / name, fs::perms::owner_all);
}

/// In the script `faulty`, the second and eleventh tasks do all their work and then fail, and the
/// thirteenth kills its executor.
void write_faulty_job(temporary_directory const& directory, std::string const& example) {
  write_job_script(directory, "faulty", example, R"sh(
2 | 11) $job "$@" 4>/dev/null; exit 1 ;;
13) $job "$@" 4>/dev/null; kill -9 $PPID; exit 1 ;;)sh");
}

void check_with_errors(temporary_directory const& directory, std::string const& example,
                       std::string const& inputs, std::string const& output,
                       std::string_view options = "") {
  require_success(run_shell(directory, fmt::format("{} {} local", example, inputs)));
  write_faulty_job(directory, example);
  require_success(
      run_shell(directory, on_spark(fmt::format("./faulty {} {}", inputs, output), options)));
  CHECK(fs::exists(directory / "task14"));
}

}  // namespace

TEST_CASE("on Spark, examples write what they do locally, though tasks fail and an executor dies") {
  auto const [example, data, count] =
      GENERATE(table<std::string, std::string, std::size_t>({{"word_count", "word_count", 25'000},
                                                             {"reviews", "reviews", 20'000},
                                                             {"join", "orders", 100'000}}));
  INFO(example);
  temporary_directory const directory;
  benchmarks::write_dataset(data, count, directory / "in");
  benchmarks::write_dataset("customers", 5000, directory / "customers");
  // The join broadcasts a table that is larger than Kryo's buffer.
  check_with_errors(directory, example, example == "join" ? "in customers" : "in", "out",
                    example == "join" ? kryo_options : "");
  CHECK(find_difference(directory.read("out"), directory.read("local")) == no_difference);
  CHECK(run_shell(directory, "ls -A | grep sluice").out.empty());
}

TEST_CASE("on Spark, a speculative attempt replaces a straggler, whose processes are killed") {
  temporary_directory const directory;
  benchmarks::write_dataset("db_benchmark", 35'000, directory / "in");
  require_success(run_shell(directory, "db_benchmark q6 in local"));
  // One task of the last stage writes its part and then hangs, in a child that ignores SIGTERM.
  // The coordinator fails if that child outlives the flow, while the executors still run.
  write_job_script(directory, "straggling", "db_benchmark", R"sh(
0) $job "$@" && ! grep -sq sleep /proc/$(cat straggler/pid)/cmdline ;;
[1-9]*)
  if ! ls -d .sluice-*/tasks/attempt-* || ! mkdir straggler; then exec $job "$@"; fi
  trap '' TERM
  $job "$@" 4>/dev/null
  sleep 600 &
  echo $! >straggler/pid
  wait ;;)sh");
  require_success(run_shell(
      directory, on_spark("straggling q6 in out",
                          fmt::format("{} --files straggling --name 'Nightly report' "
                                      "-c spark.speculation=true -c spark.speculation.quantile=0.5",
                                      kryo_options))));
  CHECK(fs::exists(directory / "straggler/pid"));
  CHECK(find_difference(directory.read("out"), directory.read("local")) == no_difference);
  CHECK(run_shell(directory, "ls -A | grep sluice").out.empty());
  CHECK(!await_daemon_log(directory, "Registered app Nightly report ").empty());
}

TEST_CASE("a task's process ends with its executor, whatever it is blocked on") {
  temporary_directory const directory;
  // The pipe from the executor is closed, and the task blocks on a full standard error.
  auto const outcome = run_shell(directory, R"sh(
    mkfifo full && exec 5<>full && ! dd if=/dev/zero of=full oflag=nonblock bs=4096 &&
    : | SLUICE_SPARK_ROLE=task timeout -s KILL 60 word_count in out 3<&0 4>/dev/null 2>&5
    echo $?)sh");
  CHECK(outcome.out == "1\n");
}

TEST_CASE("in cluster deploy mode, time_delta is fetched from HDFS, and reads and writes it") {
  temporary_directory const directory;
  place const at("hdfs");
  benchmarks::write_dataset("time_delta", 80'000, directory / "in");
  at.write("in", directory.read("in"));
  require_success(run_shell(directory, "time_delta in local"));
  write_faulty_job(directory, "time_delta");
  at.write("deployed_job", directory.read("faulty"));
  auto const submitted = run_shell(
      directory, on_spark(fmt::format("{} {} {}", at / "deployed_job", at / "in", at / "out/"),
                          "--deploy-mode cluster"));
  require_success(submitted);
  REQUIRE_THAT(await_daemon_log(directory, "Driver driver-[0-9-]* (exited|failed|was killed).*"),
               contains("exited successfully"));
  CHECK(fs::exists(directory / "task14"));
  CHECK(find_difference(at.read("out"), directory.read("local")) == no_difference);
  CHECK(at.files().size() > 4);
  CHECK(!await_daemon_log(directory, "Registered app deployed_job ").empty());
}

TEST_CASE("in cluster deploy mode, a relative sink is rejected") {
  temporary_directory const directory;
  directory.write("in", "word\n");
  std::string const settings =
      detail::pack(detail::cluster_settings{.protocol = detail::spark_link::protocol,
                                            .slots = 1,
                                            .task_threads = 1,
                                            .task_bytes = 1,
                                            .is_cluster_deploy_mode = 1});
  directory.write("hello", detail::pack(std::uint64_t{0}, settings));
  auto const outcome =
      run_shell(directory, "SLUICE_SPARK_ROLE=coordinator word_count in out 3<hello 4>/dev/null");
  CHECK_THAT(outcome.err, contains("the sink out must be an absolute path or a URI"));
  CHECK(directory.files() == std::vector<std::string>{"hello", "in"});
}

TEST_CASE("on Spark, TF-IDF takes several stages, and writes two files to S3") {
  temporary_directory const directory;
  place const at("s3");
  random_generator random(5);
  std::string documents = "doc_id\ttext\n";
  for (int i = 0; i < 12'000; ++i)
    documents +=
        fmt::format("doc{}\tx{}\n", i / 20, random.text({"a", "B", "c", "d", " ", "e, "}, 150));
  directory.write("in", documents);
  directory.write("stop", "stop\na\nbb\n");
  check_with_errors(directory, "tf_idf", "in stop", at / "out");
  CHECK(find_difference(at.read("out"), directory.read("local")) == no_difference);
  CHECK(find_difference(at.read("out.counts"), directory.read("local.counts")) == no_difference);
  CHECK(at.files().size() == 2);
}

TEST_CASE("on Spark, traps, counters, limits and partitions are as they are locally") {
  temporary_directory const directory;
  random_generator random(6);
  std::string notes = "Notes\r\nid,key,text\r\n";
  for (int i = 0; i < 12'000; ++i) {
    // One record is longer than a task's share, and all of its lines look like records.
    std::string const text = i == 5000 ? random.text({"7,a,b\r\n"}, 100'000)
                                       : random.text({"word and more words ", "\n7,", "\"\""}, 30);
    notes += fmt::format("{}{},{}\" disk,\"{}\"\r\n", i, i % 997 == 0 ? "x" : "",
                         random.below(3000), text);
  }
  directory.write("notes.csv", notes);
  std::string const job = SLUICE_BINARY_DIR "/tests/cluster_flows ./ ";
  require_success(run_shell(directory, "mkdir local out; " + job + "local/"));
  require_success(run_shell(directory, on_spark(job + "out/")));
  auto const to_text = [&](std::string const& path) {
    return get_output(source(directory / path, text_line<"line">));
  };
  for (std::string const name :
       {"trap", "first.gz", "all", "split", "sample", "events", "windows", "top", "reports"}) {
    INFO(name);
    CHECK(find_difference(to_text("out/" + name), to_text("local/" + name)) == no_difference);
  }
}

TEST_CASE("on Spark, a bad record fails the job with its line, and leaves nothing") {
  temporary_directory const directory;
  place const at("s3");
  std::string text;
  for (int i = 1; i <= 60'000; ++i) text += i == 55'555 ? "a,b\n" : "a,2020/01/01 00:00:00.000\n";
  at.write("in", text);
  auto const outcome = run_shell(
      directory, on_spark(SLUICE_BINARY_DIR "/examples/time_delta " + at / "in" + " out"));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.err, contains("\ntime_delta: " + at / "in" + ", line 55555: field \"time\""));
  CHECK(fs::is_empty(directory / ""));
  CHECK(!await_daemon_log(directory, "Registered app time_delta ").empty());
}
