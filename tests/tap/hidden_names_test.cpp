#include <sluice/tap/remote/remote_source.hpp>
#include <sluice/workflow/tap_paths.hpp>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

/// Two fields by position. It returns the rows that it has written to `output_uri`, or the error.
std::string read_by_position(std::string const& uri, char separator = '/',
                             std::string const& output_uri = "") {
  temporary_directory const directory;
  std::string const error = get_error([&] {
    run(source(uri, text_line<"item">).partitioned_by_position<"a", "b">(separator) |
        sink(output_uri.empty() ? directory / "out" : output_uri));
  });
  return error == "no error" ? directory.read("out") : error;
}

/// Whether a remote source that is `partitioned_by_position` with `value_depth` reads `path`.
bool is_selected_remotely(std::string const& path, std::string const& glob,
                          std::size_t value_depth) {
  return detail::is_selected_file(
      "s3://b/" + path, "s3://b/",
      glob.empty() ? std::vector<detail::glob_component>{} : detail::parse_glob(glob, value_depth),
      value_depth);
}

}  // namespace

TEST_CASE("a bare partition value may look hidden, and markers and work directories are skipped") {
  temporary_directory const directory;
  auto const data_paths = {".crc/_y/part-0", "_x/.z/part-0", "v/w/part-0"};
  auto const skipped_paths = {"_SUCCESS",
                              ".DS_Store",
                              "_x/.DS_Store",
                              "_x/.z/_SUCCESS",
                              "_x/.z/.part-0.crc",
                              "_temporary/0/task_1/v/w/part-0",
                              "_temporary/_attempt_1/part-0",
                              "v/w/_temporary/0/task_1/part-0",
                              "_logs/history/job.xml",
                              "v/.sluice-1-local.d/part-00000",
                              "v/u._COPYING_/part-0",
                              ".snapshot/daily/v/w/part-0"};
  for (std::string const path : data_paths) directory.write("in/" + path, "data\n");
  for (std::string const path : skipped_paths) directory.write("in/" + path, "skipped\n");
  for (std::string const glob : {"", "*", "*/", "*/*", "*/*/part-*"}) {
    CAPTURE(glob);
    CHECK(read_by_position(directory / "in/" + glob) ==
          "data\t.crc\t_y\ndata\t_x\t.z\ndata\tv\tw\n");
    for (std::string const path : data_paths) CHECK(is_selected_remotely(path, glob, 2));
    for (std::string const path : skipped_paths) CHECK(!is_selected_remotely(path, glob, 2));
  }
  directory.write("flat/_x-y/part-0", "data\n");
  directory.write("flat/_temporary/0/part-0", "skipped\n");
  CHECK(read_by_position(directory / "flat", '-') == "data\t_x\ty\n");
}

TEST_CASE("a reserved directory that may be a bare partition is an error, unless a glob names it") {
  temporary_directory const directory;
  directory.write("in/_logs/w/part-0", "data\n");
  directory.write("in/v/w/part-0", "data\n");
  for (std::string const glob : {"", "*/*/part-*"}) {
    CHECK_THAT(read_by_position(directory / "in/" + glob), contains("in/_logs may be a partition"));
    CHECK_THAT(get_error([&] { is_selected_remotely("_logs/w/part-0", glob, 2); }),
               contains("s3://b/_logs may be a partition"));
  }
  CHECK(read_by_position(directory / "in/_logs/*/part-*") == "data\t_logs\tw\n");
  CHECK(is_selected_remotely("v/_logs/part-0", "*/_logs/part-*", 2));
}

TEST_CASE("a link is a bare partition of its own, and a sink cannot hide among such partitions") {
  temporary_directory const directory;
  directory.write("in/v/w/part-0", "data\n");
  fs::create_directory_symlink("v", directory / "in/x");
  CHECK(read_by_position(directory / "in") == "data\tv\tw\ndata\tx\tw\n");
  CHECK_THAT(read_by_position(directory / "in", '/', directory / "in/_out/"),
             contains("is inside the source"));
  run(source(directory / "in", text_line<"item">).partitioned_by_position<"a", "b">() |
      sink(directory / "in/_result"));
  CHECK(directory.read("in/_result") == read_by_position(directory / "in"));
}

TEST_CASE("a glob may not match the parts of its own directory sink") {
  temporary_directory const directory;
  for (char const* file : {"runs/a/part-0", "runs/a/rows.csv", "runs/a/line=1/part-0"})
    directory.write(file, "1\n");
  auto const copy = [&](char const* pattern, auto const& output) {
    return get_error([&] { run(source(directory / pattern) | output); });
  };
  auto const output = sink(directory / "runs/all/");
  CHECK_THAT(copy("runs/*/part-*", output), Catch::Matchers::EndsWith("Put it elsewhere"));
  CHECK_THAT(copy("runs/*", output), contains("or start its name with _"));
  CHECK_THAT(copy("runs/*/*.csv", output.with_suffix(".csv")), contains("is inside the source"));
  CHECK_THAT(copy("runs/*/line=1*/*", output.partitioned_by<"line">()),
             contains("is inside the source"));
  CHECK(copy("runs/*/*.csv", output) == "no error");
}

TEST_CASE("a sink is inside a source exactly if the source lists it") {
  temporary_directory const directory;
  std::vector<std::string> const files{"in/a",    "in/_a",   "in/.a",   "in/d/a",
                                       "in/d/_a", "in/_d/a", "in/.d/a", "input/a"};
  for (std::string const& file : files) directory.write(file, file + '\n');
  for (char const* pattern : {"in", "in/_d", "in/*", "in/_*", "in/.*", "in/*/a", "in/*/_*",
                              "in/*/*", "in/_d/*", "in*", "i?/d"}) {
    detail::source_path const source_path{directory / pattern, 0};
    std::string const listed = '\n' + get_output(source(source_path.path) | retain<"line">);
    for (std::string const& file : files) {
      CAPTURE(pattern, file);
      CHECK(source_path.would_read({directory / file}) == listed.contains('\n' + file + '\n'));
    }
  }
}

TEST_CASE("a glob passes over a link loop, and may not match its own hidden sink") {
  temporary_directory const directory;
  directory.write("in/v/w/_part", "data\n");
  fs::create_symlink("loop", directory / "in/loop");
  CHECK(read_by_position(directory / "in/*/*/_*") == "data\tv\tw\n");
  CHECK_THAT(
      get_error([&] { run(source(directory / "in/v/w/_*") | sink(directory / "in/v/w/_out")); }),
      contains("is inside the source"));
}

TEST_CASE("a glob skips hidden matches of its last component, locally and remotely") {
  temporary_directory const directory;
  std::vector<std::string> const paths{".a/f", "_b/f", "c/_f", "c/f", "d"};
  for (std::string const& path : paths) directory.write(path, "x\n");
  for (auto const& [glob, expected] : std::map<std::string, std::string>{{"*", "c/f d "},
                                                                         {"[_c]*/", "c/f "},
                                                                         {"*/f", "_b/f c/f "},
                                                                         {"?/*", "c/f "},
                                                                         {"_*", "_b/f "},
                                                                         {".*", ".a/f "},
                                                                         {"*/_*", "c/_f "},
                                                                         {"\\c/*", "c/f "}}) {
    CAPTURE(glob);
    std::string local;
    std::string remote;
    for (input const& file : detail::uri_source{{directory / glob}}.inputs())
      local += file.name.substr((directory / "").size()) + ' ';
    for (std::string const& path : paths)
      remote += is_selected_remotely(path, glob, 0) ? path + ' ' : "";
    CHECK(local == expected);
    CHECK(remote == expected);
  }
}
