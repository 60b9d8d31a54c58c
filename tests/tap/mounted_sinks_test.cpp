#include <sluice/tap/local/file_system.hpp>

#include "support.hpp"
#include "tap/mounts.hpp"

using namespace sluice;
using namespace testing;

namespace {

constexpr ::gid_t shared_group = 60'000;

/// Opens `uri`, which does all the checks that come before a flow's work.
std::unique_ptr<output> open_sink(std::string const& uri, sink_mode mode) {
  output_request request;
  request.joint = [](input const& /*existing*/) { return ""; };
  request.get_swap_size = [](input const& /*existing*/) { return std::size_t{0}; };
  if (uri.ends_with('/')) request.partition_names = {"key"};
  return detail::uri_sink{uri, mode}.open(request);
}

std::string get_open_error(std::string const& uri, sink_mode mode) {
  return get_error([&] { open_sink(uri, mode); });
}

void commit_output(output& opened) {
  opened.finish();
  opened.prepare();
  opened.commit();
}

/// Writes the lines of `lines`, which are separated by spaces. A directory is partitioned by their
/// first letters.
void write_lines(std::string const& uri, sink_mode mode, std::string const& lines) {
  auto const opened = open_sink(uri, mode);
  std::istringstream stream(lines);
  for (std::string line; stream >> line;)
    opened->write(uri.ends_with('/') ? fmt::format("key={}/", line[0]) : "", line + " ");
  commit_output(*opened);
}

/// The bytes that a source reads from `uri`.
std::string read_source(std::string const& uri) {
  std::string text;
  detail::uri_source const files{{uri}};
  for (input const& file : files.inputs()) text += read_file(file.name);
  return text;
}

/// Every entry under `path`, hidden ones too. FUSE removes its own a moment after their last close.
std::string list_entries(temporary_directory const& directory, std::string const& path) {
  return run_shell(directory, "cd " + path +
                                  " && find . -mindepth 1 ! -name '.fuse_hidden*' -printf '%P\\n' |"
                                  " LC_ALL=C sort | xargs")
      .out;
}

/// Takes the directory sink `path`, which holds `a0 b0`, through every mode.
void check_every_mode(temporary_directory const& directory, std::string const& path) {
  std::string const uri = directory / path + "/";
  CHECK_THAT(get_open_error(uri, sink_mode::keep), contains("exists"));
  open_sink(uri, sink_mode::replace_all)->write("key=z/", "abandoned");
  CHECK_THAT(get_error([&] { write_lines(uri, sink_mode::replace, "a1"); }),
             contains("key=b/ would get no rows"));
  CHECK(read_source(uri) == "a0 b0 ");
  write_lines(uri, sink_mode::update, "b1 c1");
  CHECK(read_source(uri) == "a0 b0 b1 c1 ");
  write_lines(uri, sink_mode::replace_partitions, "b2");
  CHECK(read_source(uri) == "a0 b2 c1 ");
  write_lines(uri, sink_mode::replace, "a3 b3 c3 d3");
  CHECK(read_source(uri) == "a3 b3 c3 d3 ");
  write_lines(uri, sink_mode::replace_all, "b4");
  CHECK(list_entries(directory, path) == "_SUCCESS key=b key=b/part-00000\n");

  // As on Spark, where a task's part is renamed from the staging directory.
  auto const opened = open_sink(uri, sink_mode::update);
  std::string const part = opened->get_staging_directory() + "part";
  std::ofstream(part) << "b5 ";
  opened->commit_file("key=b/", {part, {}});
  commit_output(*opened);
  CHECK(read_source(uri) == "b4 b5 ");
}

/// The command that runs the example `sum` under strace, with each of `faults` injected.
std::string inject_faults(std::vector<std::string> const& faults) {
  // LeakSanitizer cannot run under ptrace.
  std::string command = "ASAN_OPTIONS=detect_leaks=0 strace -f -o /dev/null ";
  for (std::string const& fault : faults) command += "-e 'inject=" + fault + "' ";
  return command + "sum ";
}

bool can_inject_faults(temporary_directory const& directory) {
  bool const can_trace = run_shell(directory, "strace -o /dev/null true").status == 0;
  if (!can_trace) WARN("skipped: strace cannot trace a process");
  return can_trace;
}

}  // namespace

TEST_CASE("every mode works on a directory that cannot be swapped") {
  // Each command mounts `target`, so that the output in `old/out` appears as `new/out`.
  auto const [target, command] = GENERATE(table<std::string, std::string>(
      {{"new/out", "mkdir new/out && mount --bind old/out new/out"},
       {"new/out", "mkdir new/out && mount -t tmpfs tmpfs new/out && cp -r old/out new"},
       {"new",
        "mount -t tmpfs tmpfs new && mkdir new/upper new/work && mount -t overlay overlay -o "
        "lowerdir=old,upperdir=new/upper,workdir=new/work,redirect_dir=off,xino=off new"},
       {"new", "bindfs --no-allow-other old new"}}));
  INFO(command);
  temporary_directory const directory;
  fs::create_directory(directory / "old");
  fs::create_directory(directory / "new");
  write_lines(directory / "old/out/", sink_mode::keep, "a0 b0");
  run_in_mount_namespace([&] {
    scoped_mount const mount(directory, target, command);
    if (!mount.is_mounted()) return;
    check_every_mode(directory, "new/out");
    write_lines(directory / "new/fresh/", sink_mode::keep, "a0");
    write_lines(directory / "new/file", sink_mode::keep, "a0");
    write_lines(directory / "new/file", sink_mode::update, "a1");
    CHECK(read_source(directory / "new/fresh") + directory.read("new/file") == "a0 a0 a1 ");
    CHECK(!list_entries(directory, "new").contains(".sluice"));
  });
}

TEST_CASE("an empty volume under a read-only root is a new sink, for a job and for a cascade") {
  temporary_directory const directory;
  auto const input_path = directory.write("in", "a,1\n");
  run_in_mount_namespace([&] {
    scoped_mount const mount(directory, "root",
                             "mkdir root && mount -t tmpfs tmpfs root && cd root && "
                             "mkdir job cascade && mount -t tmpfs tmpfs job && "
                             "mount -t tmpfs tmpfs cascade && mkdir job/lost+found && "
                             "echo fragment >job/lost+found/1 && mount -o remount,ro .");
    if (!mount.is_mounted()) return;
    CHECK(run_shell(directory, "sum in root/job/").err.empty());
    CHECK_THAT(run_shell(directory, "sum in root/job/").err, contains("exists, and is kept"));
    CHECK(run_shell(directory, "sum --update in --output root/job/").err.empty());
    CHECK(read_source(directory / "root/job") == "a\t1\t1\na\t1\t1\n");
    CHECK(list_entries(directory, "root/job") ==
          "_SUCCESS lost+found lost+found/1 part-00000 part-00001\n");

    cascade const flows(source(input_path) | sink(directory / "root/cascade/"));
    CHECK(run(flows).at(0).has_value());
    CHECK(!run(flows).at(0).has_value());

    // Kernels before 5.8 are asked this way.
    CHECK(detail::read_mount_id(directory / "root/job") !=
          detail::read_mount_id(directory / "root"));
    CHECK(detail::read_mount_id(input_path) == detail::read_mount_id(directory / ""));
  });
}

TEST_CASE("updates that race on a volume and on the directory behind it all survive") {
  temporary_directory const directory;
  run_in_mount_namespace([&] {
    scoped_mount const mount(directory, "volume", "mkdir host volume && mount --bind host volume");
    if (!mount.is_mounted()) return;
    auto const pending = open_sink(directory / "volume/", sink_mode::update);
    pending->write("key=b/", "b0 ");
    std::vector<std::future<void>> jobs;
    for (std::string const name : {"volume/", "host/", "volume/", "host/", "volume/", "host/"})
      jobs.push_back(
          std::async(std::launch::async, write_lines, directory / name, sink_mode::update, "a0"));
    for (auto& job : jobs) job.get();
    commit_output(*pending);
    CHECK(read_source(directory / "host") == "a0 a0 a0 a0 a0 a0 b0 ");
  });
}

TEST_CASE("a sink that no commit could change is rejected before any work") {
  auto const [target, command, sink_name, reason] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"file", "mount --bind old/file file", "file", "Mount the directory that holds it"},
           {"old/out/key=a", "mount --bind old/out/key=a old/out/key=a", "old/out/", "mount point"},
           {"old/out", "mount --bind -o ro old/out old/out", "old/out/", "mount it read-write"},
           {"new", "bindfs --no-allow-other --rename-deny old new", "new/file", "cannot rename"},
           {"new", "bindfs --no-allow-other --rename-deny old new", "new/out/", "cannot rename"}}));
  INFO(command);
  temporary_directory const directory;
  directory.write("file", "");
  directory.write("old/file", "a0 ");
  fs::create_directory(directory / "new");
  write_lines(directory / "old/out/", sink_mode::keep, "a0");
  std::string const entries = list_entries(directory, "old");
  run_in_mount_namespace([&] {
    scoped_mount const mount(directory, target, command);
    if (!mount.is_mounted()) return;
    for (sink_mode const mode : {sink_mode::replace, sink_mode::update})
      CHECK_THAT(get_open_error(directory / sink_name, mode), contains(reason));
    CHECK(read_source(directory / sink_name) == "a0 ");
  });
  CHECK(list_entries(directory, "old") == entries);
}

TEST_CASE("members of a group share a directory, and are told early what they cannot change") {
  temporary_directory const directory;
  if (run_shell(directory, fmt::format("chmod 755 . && mkdir -m 2775 shared && chgrp {} shared && "
                                       "mkdir -m 1777 sticky && touch sticky/file",
                                       shared_group))
              .status != 0 ||
      ::geteuid() != 0) {
    WARN("skipped: only root can act as other users");
    return;
  }
  std::string const uri = directory / "shared/out/";
  run_as_user(60'001, shared_group, [&] { write_lines(uri, sink_mode::keep, "a0 b0"); });
  // The group may not write the parts, so protected_hardlinks forbids it to link them.
  REQUIRE(run_shell(directory, "cd shared && chmod -R u=rwX,go=rX out").status == 0);
  run_as_user(60'002, shared_group, [&] {
    CHECK_THAT(get_open_error(uri, sink_mode::update), contains("read-only for user 60002"));
    CHECK_THAT(get_open_error(directory / "sticky/file", sink_mode::replace),
               contains("sticky bit"));
  });
  REQUIRE(run_shell(directory, "cd shared && chmod g+w out out/key=b").status == 0);
  run_as_user(60'002, shared_group, [&] {
    CHECK_THAT(get_error([&] { open_sink(uri, sink_mode::update)->write("key=a/", "a1 "); }),
               contains("key=a/: the directory is read-only"));
    CHECK_THAT(get_open_error(uri, sink_mode::replace_all), contains("key=a: the directory is"));
  });
  REQUIRE(run_shell(directory, "cd shared && chmod g+w out/key=a").status == 0);
  run_as_user(60'002, shared_group, [&] { check_every_mode(directory, "shared/out"); });
  CHECK(!list_entries(directory, "shared").contains(".sluice"));
}

TEST_CASE("sinks work without rename flags, hard links, flock, modes and copy_file_range") {
  temporary_directory const directory;
  if (!can_inject_faults(directory)) return;
  directory.write("in", "a,1\n");
  // With no type, the file system is treated as NFS and FUSE are. EINVAL rejects the flags of a
  // rename, and EXDEV the rename of a directory.
  std::vector<std::string> faults{"statfs:error=ENOSYS",
                                  "link,linkat:error=EPERM",
                                  "flock:error=ENOLCK",
                                  "fchmod,fchown,fsetxattr:error=ENOSYS",
                                  "copy_file_range:error=EOPNOTSUPP",
                                  GENERATE("renameat2:error=EINVAL", "renameat2:error=EXDEV")};
  bool const renames_directories = faults.back().ends_with("EINVAL");
  for (std::string const name : {"parts/", "file"}) {
    if (name == "file" && !renames_directories) continue;
    for (auto const& [flag, row_count] : {std::pair{"", 1}, {"--update", 2}, {"--replace", 1}}) {
      INFO(name << " " << flag << " " << faults.back());
      CHECK(run_shell(directory,
                      fmt::format("{}{} in --output {}", inject_faults(faults), flag, name))
                .err.empty());
      CHECK(std::ranges::count(read_source(directory / name), '\n') == row_count);
    }
  }
  CHECK(!list_entries(directory, ".").contains(".sluice"));
}

TEST_CASE("a commit in place that fails or is killed at any rename leaves the old output") {
  std::string const fault = GENERATE("error=ENOSPC", "signal=KILL");
  bool const is_update = GENERATE(false, true);
  temporary_directory const directory;
  if (!can_inject_faults(directory)) return;
  directory.write("in", "a,1\n");
  for (std::string const name : {"part-00000", "part-00001", "_SUCCESS"})
    directory.write("out/" + name, name == "_SUCCESS" ? "" : "old\n");
  int rename_index = 1;
  for (; rename_index < 20; ++rename_index) {
    INFO(fault << " at rename " << rename_index << (is_update ? " of an update" : ""));
    std::string const command =
        inject_faults({"renameat2:error=EINVAL",
                       fmt::format("?rename,?renameat:{}:when={}", fault, rename_index)});
    // With a last command of its own, the subshell reports a kill on its redirected streams.
    std::string const arguments =
        fmt::format("--{} in --output out/; exit $?", is_update ? "update" : "replace");
    if (run_shell(directory, command + arguments).status == 0) break;
    // Another engine sees `_SUCCESS` only on the whole output.
    if (fault == "error=ENOSPC" || fs::exists(directory / "out/_SUCCESS"))
      CHECK(run_shell(directory, "cat out/_SUCCESS out/part-*").out == "old\nold\n");
    CHECK(read_source(directory / "out") == "old\nold\n");
    CHECK(fs::exists(directory / "out/_SUCCESS"));
  }
  CHECK(rename_index > 5);
  CHECK(read_source(directory / "out") == (is_update ? "old\nold\na\t1\t1\n" : "a\t1\t1\n"));
  CHECK(!list_entries(directory, ".").contains(".sluice"));
}

TEST_CASE("a source rejects an interrupted commit that it cannot roll back") {
  temporary_directory const directory;
  directory.write("out/part-00000", "new\n");
  directory.write("kept", "");
  directory.write("out/.sluice-journal", "sluice journal 1\0.sluice-1.old\0+../kept\0"s);
  CHECK_THAT(get_error([&] { read_source(directory / "out"); }), contains("damaged"));
  CHECK(fs::exists(directory / "kept"));
  run_in_mount_namespace([&] {
    scoped_mount const mount(directory, "out", "mount --bind -o ro out out");
    if (!mount.is_mounted()) return;
    CHECK_THAT(get_error([&] { read_source(directory / "out"); }), contains("is incomplete"));
  });
}
