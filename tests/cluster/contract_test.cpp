// What every tap promises, on local files, HDFS and S3 alike.
#include <csignal>
#include <future>

#include "cluster/servers.hpp"

using namespace sluice;
using namespace testing;

namespace {

using names = std::vector<std::string>;

std::string read_source_lines(std::string const& uri) {
  return get_output(source(uri, text_line<"line">));
}

run_report write_lines(names const& lines, std::string const& uri,
                       sink_mode mode = sink_mode::keep) {
  return run(rows(lines) | sink(uri, csv<>, mode));
}

void write_partitions(std::vector<std::pair<std::string, int>> const& pairs, std::string const& uri,
                      sink_mode mode) {
  run(rows<"key", "n">(pairs) | sink(uri, mode).partitioned_by<"key">());
}

/// Four jobs write one line each, at the same time.
void race(std::string const& uri, sink_mode mode) {
  std::vector<std::future<run_report>> jobs;
  for (std::string const line : {"1", "2", "3", "4"})
    jobs.push_back(std::async(std::launch::async, write_lines, names{line}, uri, mode));
  for (auto& job : jobs) job.get();
}

std::string sorted_lines(std::string const& uri) {
  return get_output(source(uri, csv<"line">) | sort_by<"line">);
}

std::string numbered_lines(std::size_t bytes) {
  std::string text;
  for (int line = 0; text.size() < bytes; ++line) text += fmt::format("{:0>999}\n", line);
  return text;
}

}  // namespace

TEST_CASE("a source is a file, a directory or a glob, in name order") {
  place const at(GENERATE("local", "hdfs", "s3"));
  for (std::string const name :
       {"out/b", "out/a.x", "out/a/1", "out/_log", "out/.c/d", "out/b._COPYING_", "out2/e",
        "out/[f]", "g/x+y z=日本%41/a+b c=語"}) {
    at.write(name, name + "\n");
  }
  at.write("out/empty", "");
  CHECK(read_source_lines(at / "out") == "out/[f]\nout/a/1\nout/a.x\nout/b\n");
  CHECK(read_source_lines(at / "out/") == read_source_lines(at / "out"));
  CHECK(read_source_lines(at / "out/[f]") == "out/[f]\n");
  CHECK(read_source_lines(at / "out*/[be]") == "out/b\nout2/e\n");
  CHECK(read_source_lines(at / "o?t/*") == read_source_lines(at / "out"));
  CHECK(read_source_lines(at / "g") == "g/x+y z=日本%41/a+b c=語\n");
  CHECK(read_source_lines(at / "g/x+y z=日本%41/a+b c=語") == read_source_lines(at / "g"));
  CHECK_THAT(get_error([&] { read_source_lines(at / "ou"); }),
             contains("cannot read " + at / "ou"));
  CHECK_THAT(get_error([&] { read_source_lines(at / "x*"); }), contains("no file matches"));
}

TEST_CASE("a file sink keeps, replaces or adds to what is there") {
  place const at(GENERATE("local", "hdfs", "s3"));
  std::string const name = GENERATE("a+b c=語", "packed.gz");
  write_lines({"1"}, at / name);
  CHECK_THAT(get_error([&] { write_lines({"2"}, at / name); }), contains("exists, and is kept"));
  write_lines({"3"}, at / name, sink_mode::update);
  CHECK(read_source_lines(at / name) == "line\n1\n3\n");
  CHECK_THAT(
      get_error([&] { run(rows<"other">({"x"}) | sink(at / name, csv<>, sink_mode::update)); }),
      contains("not with the header"));
  run(source(at / name, csv<"line">) | limit(1) | sink(at / name, csv<>, sink_mode::replace));
  CHECK(read_source_lines(at / name) == "line\n1\n");
  run(rows(names{}) | sink(at / "empty"));
  CHECK(at.read("empty").empty());
  CHECK(at.files().size() == 2);
}

TEST_CASE("a directory sink honours its mode, and spares all that is not its own") {
  place const at(GENERATE("local", "hdfs", "s3", "s3a"));
  at.write("out2/other", "x\n");
  write_lines({"1"}, at / "out/");
  CHECK(at.files() == names{"out/_SUCCESS", "out/part-00000", "out2/other"});
  CHECK_THAT(get_error([&] { write_lines({"2"}, at / "out/"); }), contains("exists, and is kept"));
  CHECK_THAT(get_error([&] { write_lines({"2"}, at / "out", sink_mode::replace); }),
             contains("is a directory"));
  write_lines({"3"}, at / "out/", sink_mode::update);
  CHECK(at.read("out") == "line\n1\nline\n3\n");
  write_lines({}, at / "out/", sink_mode::replace);
  CHECK(at.read("out") == "line\n");
  CHECK(at.files() == names{"out/_SUCCESS", "out/part-00000", "out2/other"});
  CHECK_THAT(get_error([&] { write_lines({"4"}, at / "out2/", sink_mode::replace); }),
             contains("not a job's output"));
  CHECK_THAT(get_error([&] { write_partitions({{"a", 1}}, at / "out/", sink_mode::replace); }),
             contains("is not partitioned as this sink is"));
  CHECK_THAT(get_error([&] { run(source(at / "out") | sink(at / "out/inner")); }),
             contains("the next run would read it"));
}

TEST_CASE("more than a thousand partitions are written, read back and replaced") {
  std::string const store = GENERATE("local", "hdfs", "s3");
  place const at(store);
  // S3 lists a thousand keys at a time. HDFS is slow to write each file.
  int const count = store == "hdfs" ? 110 : 1010;
  std::vector<std::pair<std::string, int>> pairs{{"a+b c=語/%", -1}};
  for (int i = 0; i < count; ++i) pairs.emplace_back(std::to_string(i), i);
  write_partitions(pairs, at / "out/", sink_mode::keep);
  auto const stored = source(at / "out", delimited<field<"n", int>>).partitioned_by<"key">();
  CHECK_THAT(get_error([&] { write_partitions({{"7", 1007}}, at / "out/", sink_mode::replace); }),
             contains("would get no rows"));
  write_partitions({{"7", 1007}}, at / "out/", sink_mode::replace_partitions);
  CHECK(get_output(stored | group_by<> | every<Count, Sum<"n">, Max<"key">>) ==
        fmt::format("{}\t{}\ta+b c=語/%\n", count + 1, count * (count - 1) / 2 + 999));
  write_partitions({{"x", 1}}, at / "out/", sink_mode::replace_all);
  CHECK(at.files() == names{"out/_SUCCESS", "out/key=x/part-00000"});
}

TEST_CASE("a large file goes up in chunks, comes down in ranges, and can be added to") {
  place const at(GENERATE("local", "hdfs", "s3"));
  std::string const text = numbered_lines(40 << 20);
  auto const lines = source(text_tap{text}, text_line<"line">);
  run(lines | sink(at / "large"));
  run(rows({"end"}) | sink(at / "large", sink_mode::update));
  CHECK(find_difference(at.read("large"), text + "end\n") == no_difference);
}

TEST_CASE("a failed flow leaves each sink as it was, and jobs that race lose nothing") {
  place const at(GENERATE("local", "hdfs", "comma", "s3"));
  std::string const name = GENERATE("file", "parts/");
  auto const meanwhile = [&](auto action, sink_mode mode) {
    return get_error([&] {
      run(rows({"mine"}) | filter<>([&] { return action(), true; }) | sink(at / name, csv<>, mode));
    });
  };
  CHECK_THAT(meanwhile([&] { write_lines({"theirs"}, at / name); }, sink_mode::keep),
             contains("exists"));
  auto const before = at.files();
  CHECK_THAT(meanwhile([] { throw error("no"); }, sink_mode::replace), contains("no"));
  CHECK(at.files() == before);
  CHECK(at.read(name) == "line\ntheirs\n");

  race(at / name, sink_mode::update);
  CHECK(sorted_lines(at / name) == "1\n2\n3\n4\ntheirs\n");
}

TEST_CASE("jobs that race for a new or an empty sink all succeed") {
  std::string const kind = GENERATE("local", "hdfs", "s3");
  int const round = GENERATE(range(0, 5));
  CAPTURE(kind, round);
  place const at(kind);
  at.write("empty", "");
  for (std::string const name : {"new", "empty", "parts/"}) {
    CAPTURE(name);
    CHECK_NOTHROW(race(at / name, sink_mode::update));
    CHECK(sorted_lines(at / name) == "1\n2\n3\n4\n");
  }
  CHECK_NOTHROW(race(at / "replaced", sink_mode::replace));
  CHECK_THAT(at.read("replaced"), Catch::Matches("line\n[1-4]\n"));
}

TEST_CASE("a remote file that is replaced while it is read is an error") {
  place const at(GENERATE("hdfs", "s3"));
  std::string const text = numbered_lines(1 << 20);
  at.write("in", text);
  auto const reader = detail::uri_source{{at / "in"}}.inputs().at(0).open();
  std::string buffer(1000, ' ');
  reader->read(buffer.data(), buffer.size());
  at.write("in", "x" + text);
  CHECK_THAT(get_error([&] {
               while (reader->read(buffer.data(), buffer.size()) != 0) continue;
             }),
             contains("has been replaced"));
}

TEST_CASE("a server that stops in the middle of a write is an error, and the sink stays") {
  std::string const kind = GENERATE("hdfs", "s3");
  place const at(kind);
  at.write("out", "old\n");
  int const server =
      std::stoi(from_servers(kind == "s3" ? "SLUICE_TEST_S3" : "SLUICE_TEST_DATANODE"));
  std::string const text = numbered_lines(20 << 20);
  std::string const outcome = get_error([&] {
    with_variable const timeout("SLUICE_REMOTE_TIMEOUT", "1");
    with_variable const retry_time("SLUICE_REMOTE_RETRY_TIME", "1");
    auto const opened = detail::uri_sink{at / "out", sink_mode::replace}.open({});
    opened->write({}, text);
    ::kill(server, SIGSTOP);
    opened->write({}, text);
    opened->finish();
  });
  ::kill(server, SIGCONT);
  CHECK_THAT(outcome, contains("cannot write " + at / "out" + ": the server stopped responding"));
  CHECK(at.read("out") == "old\n");
}

TEST_CASE("an output is marked with the name of its job") {
  place const at(GENERATE("local", "hdfs", "s3"));
  at.write("foreign", "a\n");
  std::string const input = at / "foreign";
  CHECK(detail::uri_sink{input}.find_writer() == ""s);
  for (std::string const& uri : {at / "file", at / "parts/"}) {
    CHECK(!detail::uri_sink{uri}.find_writer());
    auto const replace_as = [&](char const* job_name) {
      std::array const words{job_name, "--replace", input.c_str(), uri.c_str()};
      return job_main(static_cast<int>(words.size()), words.data(), retain<"line">);
    };
    CHECK(std::array{replace_as("a job"), replace_as("a job"), replace_as("other")} ==
          std::array{0, 0, 1});
  }
}
