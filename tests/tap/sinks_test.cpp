#include <future>
#include <sys/resource.h>

#include <sluice/gzip.hpp>
#include <sluice/zstd.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

using names = std::vector<std::string>;
using entry = std::pair<optional<std::string>, int>;

auto entries(std::vector<entry> const& values) { return rows<"key", "n">(values); }

void save(std::vector<entry> const& values, std::string const& uri,
          sink_mode mode = sink_mode::keep) {
  run(entries(values) | sink(uri, csv<>, mode), {.threads = 2, .piece_bytes = 6400});
}

std::string load_back(uri_list const& uris) {
  return get_output(source(uris, csv<"key", field<"n", int>>), {.threads = 3, .piece_bytes = 5000});
}

void save_by_key(std::vector<entry> const& values, std::string const& uri,
                 sink_mode mode = sink_mode::keep, std::string const& suffix = ".csv") {
  run(entries(values) | sink(uri, csv<>, mode).partitioned_by<"key">().with_suffix(suffix),
      {.threads = 2, .piece_bytes = 6400});
}

auto by_key(std::string const& uri) {
  return source(uri, csv<field<"n", int>>).partitioned_by<field<"key", optional<std::string>>>();
}

}  // namespace

TEST_CASE("a large output is whole, and a directory's parts roll over at 256 MiB") {
  temporary_directory const directory;
  std::string block;
  for (int line = 0; block.size() < 3'000'000; ++line) block += fmt::format("{:0>1000}\n", line);
  auto const write = [&](std::string const& name, int blocks) {
    auto const opened = detail::uri_sink{directory / name}.open({.header = "head\n"});
    for (int i = 0; i < blocks; ++i) opened->write({}, block);
    opened->finish();
    opened->prepare();
    opened->commit();
  };
  write("file", 5);
  CHECK(find_difference(directory.read("file"), "head\n" + block + block + block + block + block) ==
        no_difference);
  write("parts/", 91);
  CHECK(fs::file_size(directory / "parts/part-00000") == 5 + 90 * block.size());
  CHECK(find_difference(directory.read("parts/part-00001"), "head\n" + block) == no_difference);
}

TEST_CASE("file URIs are decoded, and other protocols are rejected") {
  temporary_directory const directory;
  save({{"a", 1}}, "file://" + directory / "with%20space.csv");
  CHECK(directory.files() == names{"with space.csv"});
  CHECK(load_back("file://localhost" + directory / "with%20space.csv") == "a\t1\n");
  CHECK_THAT(get_error([] { load_back("file://elsewhere/x"); }), contains("another machine"));
  CHECK_THAT(get_error([] { save({}, "ftp://host/x"); }), contains("no tap for ftp://"));
}

TEST_CASE("a file that reports no size is read") {
  CHECK_THAT(get_output(source("/proc/self/status", text_line<"line">)), contains("Name:"));
}

TEST_CASE("a directory sink holds parts and a marker, and is kept, replaced or added to") {
  temporary_directory const directory;
  save({{"a", 1}}, directory / "out/");
  CHECK(directory.files() == names{"out/_SUCCESS", "out/part-00000"});
  CHECK_THAT(get_error([&] { save({}, directory / "out/"); }), contains("exists"));
  CHECK_THAT(get_error([&] { save({}, directory / "out", sink_mode::replace); }),
             contains("end its name with /"));

  save({{"b", 2}}, directory / "out/", sink_mode::update);
  CHECK(directory.read("out/part-00001") == "key,n\nb,2\n");
  CHECK(load_back(directory / "out") == "a\t1\nb\t2\n");

  fs::permissions(directory / "out", fs::perms::owner_all);
  fs::create_directory_symlink("out", directory / "link");
  save({}, directory / "link/", sink_mode::replace);
  CHECK(directory.files() == names{"out/_SUCCESS", "out/part-00000"});
  CHECK(directory.read("out/part-00000") == "key,n\n");
  CHECK(fs::is_symlink(directory / "link"));
  CHECK(fs::status(directory / "out").permissions() == fs::perms::owner_all);
}

TEST_CASE("replace rejects a directory that holds anything but job output") {
  temporary_directory const directory;
  save({{"a", 1}}, directory / "out/");
  directory.write("out/day=1/notes.txt", "mine");
  CHECK_THAT(get_error([&] { save({}, directory / "out/", sink_mode::replace); }),
             contains("it holds day=1/notes.txt"));
  CHECK(directory.files() == names{"out/_SUCCESS", "out/day=1/notes.txt", "out/part-00000"});
}

TEST_CASE("update appends without a second header, and only under the same one") {
  temporary_directory const directory;
  save({{"b", 2}}, directory.write("out", "\357\273\277key,n\r\na,1"), sink_mode::update);
  CHECK(directory.read("out") == "\357\273\277key,n\r\na,1\nb,2\n");
  save({{"c", 3}}, directory.write("empty", ""), sink_mode::update);
  CHECK(directory.read("empty") == "key,n\nc,3\n");
  CHECK_THAT(
      get_error([&] { save({}, directory.write("other", "n,key\n1,a\n"), sink_mode::update); }),
      contains("it starts with \"n,key\""));
}

TEST_CASE("racing appends all survive") {
  temporary_directory const directory;
  for (char const* name : {"file", "parts/", "file.gz"}) {
    std::vector<std::future<void>> jobs(8);
    for (int n = 0; auto& each : jobs) {
      each = std::async(std::launch::async, save, std::vector<entry>{{"k", n++}}, directory / name,
                        sink_mode::update);
    }
    for (auto& each : jobs) each.get();
    auto const text = load_back(directory / name);
    CHECK(text.size() == 4 * jobs.size());
    for (int n = 0; n < 8; ++n) CHECK_THAT(text, contains(fmt::format("k\t{}\n", n)));
  }
}

TEST_CASE("a sink that a rerun would read is rejected") {
  temporary_directory const directory;
  directory.write("in/a.csv", "key,n\na,1\n");
  auto const convert = [&](std::string const& from, std::string const& to) {
    return get_error([&] {
      run(source(directory / from, csv<"key", field<"n", int>>) |
          sink(directory / to, csv<>, sink_mode::replace));
    });
  };
  CHECK_THAT(convert("in", "in/out.csv"), contains("the next run would read it"));
  CHECK_THAT(convert("in/", "in/../in/parts/"), contains("the next run would read it"));
  CHECK_THAT(convert("in/*.csv", "in/out.csv"), contains("the next run would read it"));
  CHECK(convert("in", "in/_out.csv") == "no error");
  CHECK(convert("in", "in2/") == "no error");
  CHECK(convert("in2/", "in2/") == "no error");
  CHECK(convert("in/*.csv", "in/out.tsv") == "no error");
  fs::create_directory(directory / "none");
  CHECK_THAT(convert("none", "out"), contains("holds no files"));
}

TEST_CASE("partitions are escaped as Hive does, and read back") {
  temporary_directory const directory;
  std::vector<entry> const values{{"", 0},
                                  {"../..", 1},
                                  {"50%", 2},
                                  {"__HIVE_DEFAULT_PARTITION__", 3},
                                  {"a b+é", 4},
                                  {"a=b:\n\0"s, 5},
                                  {std::nullopt, 6},
                                  {"50%25", 7},
                                  {"__SLUICE_EMPTY__", 8}};
  save_by_key(values, directory / "out/");
  CHECK(directory.files() ==
        names{"out/_SUCCESS", "out/key=%5F_HIVE_DEFAULT_PARTITION__/part-00000.csv",
              "out/key=%5F_SLUICE_EMPTY__/part-00000.csv", "out/key=..%2F../part-00000.csv",
              "out/key=50%25/part-00000.csv", "out/key=50%2525/part-00000.csv",
              "out/key=__HIVE_DEFAULT_PARTITION__/part-00000.csv",
              "out/key=__SLUICE_EMPTY__/part-00000.csv", "out/key=a b+é/part-00000.csv",
              "out/key=a%3Db%3A%0A%00/part-00000.csv"});
  CHECK(directory.read("out/key=__SLUICE_EMPTY__/part-00000.csv") == "n\n0\n");
  std::vector<entry> back;
  for (auto const& [n, key] : collect(by_key(directory / "out") | sort_by<"n">))
    back.emplace_back(key, n);
  CHECK(back == values);
}

TEST_CASE("a partition whose value looks hidden is read back") {
  temporary_directory const directory;
  save_by_key({{".a", 1}, {"_b", 2}, {"c._COPYING_", 3}}, directory / "out/");
  CHECK(get_output(by_key(directory / "out")) == "1\t.a\n2\t_b\n3\tc._COPYING_\n");
}

TEST_CASE("a partitioned sink must be a directory") {
  temporary_directory const directory;
  CHECK_THAT(get_error([] { save_by_key({}, "-"); }),
             contains("standard output") && contains("Give the sink a directory"));
  CHECK_THAT(get_error([&] { save_by_key({}, directory / "out"); }),
             contains("End its name with /"));
}

TEST_CASE("a partition directory with an empty value is read, and never kept beside its new name") {
  temporary_directory const directory;
  auto const out = directory / "out/";
  save_by_key({{"", 1}}, out);
  fs::rename(directory / "out/key=__SLUICE_EMPTY__", directory / "out/key=");
  auto const back = collect(by_key(directory / "out") | sort_by<"n">);
  REQUIRE(back.size() == 1);
  auto const& [n, key] = back[0];
  CHECK(entry(key, n) == entry("", 1));
  CHECK_THAT(get_error([&] { save_by_key({{"", 2}}, out, sink_mode::replace_partitions); }),
             contains("Rename each directory NAME= to NAME=__SLUICE_EMPTY__"));
}

TEST_CASE("replace rejects to leave old partitions, which other modes keep or remove") {
  temporary_directory const directory;
  auto const out = directory / "out/";
  save_by_key({{"a", 1}, {"b", 2}}, out);
  save_by_key({{"b", 3}}, out, sink_mode::update, ".csv.gz");
  CHECK(get_output(by_key(out)) == "1\ta\n2\tb\n3\tb\n");
  CHECK_THAT(get_error([&] { save_by_key({{"b", 4}, {"c", 5}}, out, sink_mode::replace); }),
             contains("key=a") && contains("--replace-partitions") && contains("--replace-all"));
  CHECK(get_output(by_key(out)) == "1\ta\n2\tb\n3\tb\n");
  save_by_key({{"b", 4}, {"c", 5}}, out, sink_mode::replace_partitions);
  CHECK(get_output(by_key(out)) == "1\ta\n4\tb\n5\tc\n");
  save_by_key({}, out, sink_mode::replace_all);
  CHECK(directory.files() == names{"out/_SUCCESS"});
  CHECK(get_output(by_key(out)).empty());

  save({{"a", 1}}, out, sink_mode::replace);
  CHECK_THAT(get_error([&] { save_by_key({{"a", 1}}, out, sink_mode::replace); }),
             contains("is not partitioned as this sink is"));
  CHECK_THAT(get_error([&] { get_output(by_key(out)); }),
             contains("part-00000: the file is in no directory called key="));
}

TEST_CASE("10,000 partitions work with 256 open files") {
  temporary_directory const directory;
  std::vector<entry> values(20'000);
  for (int n = 0; auto& each : values) each = {std::to_string(n % 10'000), n}, ++n;
  rlimit usual{};
  REQUIRE(::getrlimit(RLIMIT_NOFILE, &usual) == 0);
  rlimit const low{256, usual.rlim_max};
  REQUIRE(::setrlimit(RLIMIT_NOFILE, &low) == 0);
  save_by_key(values, directory / "out/");
  auto const text = get_output(by_key(directory / "out"));
  ::setrlimit(RLIMIT_NOFILE, &usual);
  CHECK(std::count(text.begin(), text.end(), '\n') == 20'000);
  CHECK(directory.read("out/key=42/part-00000.csv") == "n\n42\n10042\n");
}

TEST_CASE("a filter on a file's own fields keeps other files from being opened") {
  temporary_directory const directory;
  directory.write("in/year=2023/a.txt", "\xFF not even text");
  directory.write("in/year=2024/b.txt", "x,1\ny,2\n");
  auto const pipe = source(directory / "in").partitioned_by<field<"year", int>>().with_file_name() |
                    split<"key", field<"n", int>>(',') | filter<"n">([](int n) { return n > 1; });
  auto const is_recent = filter<"year">([](int year) { return year > 2023; });
  CHECK(get_output(pipe | is_recent) == "y\t2\t2024\t" + directory / "in/year=2024/b.txt\n");
  CHECK_THAT(get_error([&] {
               get_output(pipe | derive<"year">([](int year) { return year + 1; }) | is_recent);
             }),
             contains("a.txt, line 1"));
}

TEST_CASE("gzip and zstd agree with their own tools, through every member") {
  std::vector<entry> values(30'000);
  std::string text;
  for (int n = 0; auto& each : values) {
    each = {"key" + std::to_string(n * 7919 % 1000), n};
    text += fmt::format("{}\t{}\n", each.first.value_or(""), n++);
  }
  for (auto const& [tool, suffix] : {std::pair{"gzip", ".gz"}, {"zstd", ".zst"}, {"gzip", ".GZ"}}) {
    temporary_directory const directory;
    auto const path = [&, ending = suffix](char const* name) { return directory / name + ending; };
    save(values, path("ours"));
    run(rows(names{}) | sink(path("empty")));
    auto const made = run_shell(
        directory, fmt::format("{0} -dc ours{1} empty{1} >plain && (head -n 999 plain | {0}; "
                               "{0} </dev/null; tail -n +1000 plain | {0}) >theirs{1} && "
                               "head -c -5 theirs{1} >short{1} && head -c 9000 theirs{1} "
                               ">half{1} && cp plain wrong{1} && : >zero{1}",
                               tool, suffix));
    REQUIRE(made.status == 0);
    CHECK(find_difference(load_back(directory / "plain"), text) == no_difference);
    CHECK(find_difference(
              load_back({path("theirs"), path("empty"), path("ours"), directory / "plain"}),
              fmt::format("{0}{0}{0}", text)) == no_difference);
    for (char const* bad : {"short", "half", "zero"}) {
      CHECK_THAT(get_error([&] { load_back(path(bad)); }),
                 contains(path(bad)) && contains("truncated"));
    }
    CHECK_THAT(get_error([&] { load_back(path("wrong")); }), contains("cannot read"));

    auto damaged = read_file(path("theirs"));
    damaged[damaged.size() - (tool == "gzip"s ? 6 : 2)] ^= 1;
    CHECK_THAT(get_error([&] { load_back(directory.write("checksum"s + suffix, damaged)); }),
               contains("cannot read"));
  }
}

TEST_CASE("zstd frames that are decoded in parallel give the same text and errors") {
  temporary_directory const directory;
  std::string text;
  for (int n = 0; n < 20'000; ++n) text += fmt::format("{}\n", n);
  run(source(text_tap{text}, text_line<"line">) | sink(directory / "frames.zst"),
      {.piece_bytes = 3000});
  std::string const frames = directory.read("frames.zst");
  auto const read_lines = [&](std::string const& bytes) {
    return get_output(source(directory.write("in.zst", bytes), text_line<"line">), {.threads = 3});
  };
  // A frame from a pipe does not state its size.
  std::string const streamed = run_shell(directory, "echo streamed | zstd").out;
  CHECK(find_difference(read_lines(frames + streamed + frames), text + "streamed\n" + text) ==
        no_difference);
  CHECK_THAT(get_error([&] { read_lines(frames.substr(0, frames.size() - 3)); }),
             contains("truncated"));
  std::string damaged = frames;
  damaged.back() ^= 1;
  CHECK_THAT(get_error([&] { read_lines(damaged); }), contains("cannot read"));
}

TEST_CASE("a zstd file may have a long window") {
  temporary_directory const directory;
  REQUIRE(run_shell(directory, "echo line | zstd --long=30 >in.zst").status == 0);
  CHECK(get_output(source(directory / "in.zst", text_line<"line">)) == "line\n");
}

TEST_CASE("a gzip header with every optional field may end a read at any byte") {
  struct short_reads final : byte_source {
    short_reads(std::string_view bytes, std::size_t read_size) : rest(bytes), max_size(read_size) {}
    std::size_t read(char* output, std::size_t max_count) override {
      std::size_t const count = rest.copy(output, std::min(max_count, max_size));
      rest.remove_prefix(count);
      return count;
    }
    std::string_view rest;
    std::size_t max_size;
  };
  auto const decompress = [](std::string_view bytes, std::size_t read_size) {
    detail::gzip_reader reader(std::make_unique<short_reads>(bytes, read_size), "in.gz", 1);
    std::string text;
    for (char letter = 0; reader.read(&letter, 1) != 0;) text += letter;
    return text;
  };
  temporary_directory const directory;
  std::string const header = "\x1F\x8B\x08\x1E\0\0\0\0\0\x03\x04\0AB\0\0name\0comment\0"s;
  // The trailer of a member starts with the CRC of its text.
  directory.write("header", header);
  std::string const checksum = run_shell(directory, "gzip -n <header | tail -c 8 | head -c 2").out;
  std::string member =
      header + checksum + run_shell(directory, "echo line | gzip -n").out.substr(10);
  directory.write("in.gz", member);
  REQUIRE(run_shell(directory, "gzip -t in.gz").status == 0);
  for (std::size_t read_size = 1; read_size <= member.size(); ++read_size)
    REQUIRE(decompress(member + member, read_size) == "line\nline\n");
  member[header.size()] ^= 1;
  CHECK_THAT(get_error([&] { decompress(member, 3); }), contains("damaged"));
}

TEST_CASE("a job built without a codec names the header to include") {
  temporary_directory const directory;
  directory.write("in.gz", "");
  directory.write("in", "a,1\n");
  CHECK_THAT(run_shell(directory, "sum in.gz out").err, contains("<sluice/gzip.hpp>"));
  CHECK_THAT(run_shell(directory, "sum in out.zst").err, contains("<sluice/zstd.hpp>"));
  CHECK_THAT(run_shell(directory, "sum in out.xz").err, contains("only .gz and .zst"));
  CHECK(directory.files() == names{"in", "in.gz"});
}
