#include <csignal>
#include <sys/resource.h>
#include <sys/xattr.h>

#include "support.hpp"

using namespace sluice;
using namespace testing;

namespace {

std::string get_access_acl(std::string const& path) {
  std::string acl(256, '\0');
  auto const size = ::getxattr(path.c_str(), "system.posix_acl_access", acl.data(), acl.size());
  return acl.substr(0, static_cast<std::size_t>(std::max<::ssize_t>(size, 0)));
}

void append_line(std::string const& path, dialect const& options = {}) {
  run(rows({"é"}) | sink(path, delimited<>(options), sink_mode::update));
}

}  // namespace

TEST_CASE("no sink is updated if there is no room for another") {
  temporary_directory const directory;
  auto const small = directory.write("small", "a\n");
  auto const large = directory.write("large", std::string(300'000, '\n'));
  auto const update = [](std::string const& first, std::string const& second) {
    return get_error([&] {
      run(rows({"b"}) | branch(sink(first, sink_mode::update), sink(second, sink_mode::update)));
    });
  };
  ::rlimit original{};
  REQUIRE(::getrlimit(RLIMIT_FSIZE, &original) == 0);
  ::rlimit const low{100'000, original.rlim_max};
  auto const handler = std::signal(SIGXFSZ, SIG_IGN);
  REQUIRE(::setrlimit(RLIMIT_FSIZE, &low) == 0);
  std::string const errors = update(small, large) + "\n" + update(large, small);
  ::setrlimit(RLIMIT_FSIZE, &original);
  REQUIRE(std::signal(SIGXFSZ, handler) != SIG_ERR);
  CHECK_THAT(errors, contains("File too large") && !contains("no error"));
  CHECK(directory.read("small") == "a\n");
}

TEST_CASE("updates that race through two mounts of one directory lose no row") {
  temporary_directory const directory;
  auto const mounted = run_shell(
      directory,
      "mkdir real 0 1 && bindfs --no-allow-other real 0 && bindfs --no-allow-other real 1");
  // Each job that succeeds prints its key.
  auto const race = run_shell(directory, mounted.status != 0 ? "true" : R"(
    for job in $(seq 100 149); do
      (echo $job,1 | sum --update - --output $((job % 2))/out && echo $job) &
    done | sort)");
  run_shell(directory, "for mount in 0 1; do fusermount -u $mount || umount $mount; done");
  if (mounted.status != 0) {
    WARN("skipped: bindfs cannot mount a directory");
    return;
  }
  INFO(race.err);
  CHECK(!race.out.empty());
  CHECK(run_shell(directory, "cut -f 1 real/out | sort").out == race.out);
}

TEST_CASE("update keeps the byte order of a file, and rejects another encoding") {
  temporary_directory const directory;
  append_line(directory.write("big", "\xFE\xFF\0a\0\n"s), {.encoding = "UTF-16"});
  CHECK(directory.read("big") == "\xFE\xFF\0a\0\n\0\xE9\0\n"s);
  append_line(directory.write("little", "\xFF\xFEx\0\n\0"s), {.encoding = "UTF-16"});
  CHECK(directory.read("little") == "\xFF\xFEx\0\n\0\xE9\0\n\0"s);
  CHECK_THAT(get_error([&] { append_line(directory / "big"); }), contains(".encoding"));
}

TEST_CASE("replacing a file keeps its ACL") {
  temporary_directory const directory;
  auto const path = directory.write("out", "old\n");
  // Version 2, and then user::rw-, user:12345:rw-, group::---, mask::rw- and other::---.
  auto const acl =
      "\2\0\0\0\1\0\6\0\377\377\377\377\2\0\6\0\x39\x30\0\0\4\0\0\0\377\377\377\377"
      "\20\0\6\0\377\377\377\377\40\0\0\0\377\377\377\377"s;
  if (::setxattr(path.c_str(), "system.posix_acl_access", acl.data(), acl.size(), 0) != 0) {
    WARN("skipped: this file system has no ACLs");
    return;
  }
  for (sink_mode const mode : {sink_mode::replace, sink_mode::update}) {
    run(rows({"new"}) | sink(path, mode));
    CHECK(get_access_acl(path) == acl);
  }
}
